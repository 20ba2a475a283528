"""Commands that show a user how to query a collection that has just been tagged."""

import shlex

from synotag.core.errors import InputError
from synotag.core.settings import Settings
from synotag.search.searcher import Searcher
from synotag.solr.address import address_of


def example_requests(url: str, settings: Settings) -> dict[str, str]:
    """Shell commands by their purpose, with a word that this collection uses."""
    try:
        searcher = Searcher(url, settings, "bm25")
    except InputError:  # text that is stored but not indexed can be tagged all the same
        return {}
    facets = searcher.search("", rows=0, facets=[settings.key_terms_field])["facets"]
    word = next(iter(facets.get(settings.key_terms_field, {})), "your words")
    address = str(address_of(url))
    weighted = f"{settings.expansion_field}^{settings.related_weight:g}"

    def curl(*params: str) -> str:
        confined = [f"fq={settings.filter}"] if settings.filter else []
        sent = (part for param in (*params, *confined) for part in ("--data-urlencode", param))
        return shlex.join(["curl", f"{address}{settings.solr_handler}", *sent])

    search = ["synotag", "search", word, "--solr", address]
    facet_fields = (f"facet.field={name}" for name in settings.own_fields[:2])
    qf = " ".join([*searcher.fields, weighted])
    return {
        "Search, with facet counts": shlex.join(
            [*search, "--filter", settings.filter] if settings.filter else search
        ),
        "Facets, from any client": curl("q=*:*", "rows=0", "facet=true", *facet_fields),
        "Expansion, from any client": curl(
            f"q={word}", "defType=edismax", f"qf={qf}", "tie=1", "uf=-*"
        ),
    }
