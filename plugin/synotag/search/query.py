"""From what a person typed to Solr's request parameters."""

import re
from collections import Counter
from collections.abc import Sequence

from synotag.core.progress import log
from synotag.core.settings import EVERYTHING, Settings

MOST_CLAUSES = 1000  # beyond 1,024 Solr fails, or finds nothing without saying why

_OPERATORS = re.compile(r'["*~]|(?<![^\s(])[+!-][^\s-]|\b(?:AND|NOT)\b|&&')
_EXCLUDED = re.compile(r'(?:(?<![^\s(])[!-]|\bNOT\s+)(?:"[^"]*"|\([^)]*\)|\S+)')
_NEVER_SYNTAX = re.compile(r"[\\:?/\[\]{}]")
_SYNTAX = re.compile(r'[\\+\-!():^\[\]"{}~*?|&/]|\b(?=(?:AND|OR|NOT)\b)')


def query_params(
    text: str, fields: Sequence[str], settings: Settings, *, expand: bool, plain: bool
) -> dict[str, str]:
    """Unless the text is `plain` words, quotes, +, -, AND and NOT decide what matches.

    Related terms then only change the order. Otherwise they also add hits.
    """
    if not text.strip() or (text.strip() == EVERYTHING and not plain):
        return {"q": "-*:*" if plain else EVERYTHING}
    most_words = MOST_CLAUSES // (len(fields) + 1)
    exact = not plain and bool(_OPERATORS.search(text))
    words = _plain_words(_EXCLUDED.sub(" ", text) if exact else text, most_words)
    params = {
        "q": "{!bool must=$typed}",
        "typed": "{!edismax qf=$fields uf=-* tie=1 q.op=OR mm=0 v=$text}",
        "fields": " ".join(fields),
        "text": _NEVER_SYNTAX.sub(r"\\\g<0>", text) if exact else words,
    }
    if expand and words:
        params["q"] = f"{{!bool {'must' if exact else 'should'}=$typed should=$related}}"
        params["related"] = f"{{!lucene df={settings.expansion_field} q.op=OR v=$words}}"
        params["words"] = f"({words})^{settings.related_weight:f}"
    return params


def _plain_words(text: str, most: int) -> str:
    """Escaped, so that nothing in it is an operator."""
    parts = re.findall(r"\w+", text)
    if len(parts) <= most:
        return " ".join(_escaped(text).split())
    counts = Counter(parts)
    if len(counts) > most:
        log.warning("A query has too many words for Solr. Its %d commonest are used.", most)
    return " ".join(f"{_escaped(word)}^{count}" for word, count in counts.most_common(most))


def _escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", text)
