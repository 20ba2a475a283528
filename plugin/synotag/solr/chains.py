"""Choosing an update chain that leaves a patched document's other fields alone.

A processor sees only the patch: one that sets defaults or signatures overwrites real values.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from synotag.core.errors import UnsafeWriteError
from synotag.solr.client import as_list
from synotag.solr.collection import Collection
from synotag.solr.handlers import Config, describe, names_in

Processor = dict[str, Any]

_HARMLESS = {
    "AddSchemaFields", "Distributed", "IgnoreCommitOptimize", "IgnoreLargeDocument", "Log",
    "Nested", "NumFieldLimiting", "ParseBooleanField", "ParseDateField", "ParseDoubleField",
    "ParseFloatField", "ParseIntField", "ParseLongField", "Run", "Tolerant",
}  # fmt: skip
# The Distributed processor merges the patch into the document. Before that, these see only tags.
_HARMLESS_BEFORE_MERGE = {
    "FieldNameMutating",
    "HTMLStripField",
    "RemoveBlankField",
    "TrimField",
    "UniqFields",
}
# After it, these find their fields already set.
_HARMLESS_AFTER_MERGE = {"DefaultValue", "Timestamp", "UUID"}


class Chain(NamedTuple):
    params: dict[str, str]
    ignores_commits: bool


def safe_chain(collection: Collection, config: Config, trusted: str | None) -> Chain:
    """The `trusted` chain if one is named, the usual one if it is harmless, or else another."""
    named = config.get("updateProcessor", {})
    chains = {c.get("name"): c for c in as_list(config.get("updateRequestProcessorChain"))}
    handler = describe(collection, config, "/update")
    usual = handler.params.get("update.chain") or next(
        (name for name, chain in chains.items() if str(chain.get("default")).lower() == "true"), ""
    )

    def steps(name: str) -> list[Processor]:
        before, after = (
            _listed(handler.params, key, named) for key in ("processor", "post-processor")
        )
        return [*before, *_steps(chains.get(name, {}), named), *after]

    def chosen(name: str) -> Chain:
        ignores_commits = "IgnoreCommitOptimize" in map(_kind, steps(usual))
        return Chain({"update.chain": name} if name else {}, ignores_commits)

    harmful = None if trusted else _first_harmful(steps(usual), collection)
    if not harmful:
        return chosen(trusted or usual)
    for name in [] if "update.chain" in handler.forced else filter(None, chains):
        if "Run" in map(_kind, steps(name)) and not _first_harmful(steps(name), collection):
            return chosen(name)
    raise UnsafeWriteError(
        f"Updates to {collection.name} pass through {harmful}, which could overwrite fields of a "
        "document that is only being tagged. Add an update chain with just the Log, Distributed "
        "and Run processors to solrconfig.xml, or name a chain that you trust in update_chain."
    )


def _steps(chain: dict[str, Any], named: dict[str, Processor]) -> Iterator[Processor]:
    yield from _listed(chain, "processor", named)
    # /config lists processors by name and loses their order, so those with one count as early.
    for name in sorted(chain, key=lambda name: name == ""):
        yield from (step for step in as_list(chain[name]) if isinstance(step, dict))
    yield from _listed(chain, "post-processor", named)


def _listed(owner: dict[str, Any], key: str, named: dict[str, Processor]) -> list[Processor]:
    return [named.get(name, {"class": name}) for name in names_in(owner.get(key))]


def _first_harmful(steps: list[Processor], collection: Collection) -> str | None:
    merged = False
    for step in steps:
        kind = _kind(step)
        merged |= kind == "Distributed"
        harmless = kind in _HARMLESS | (_HARMLESS_AFTER_MERGE if merged else _HARMLESS_BEFORE_MERGE)
        if not harmless and not (kind == "UUID" and _sets_only_the_key(step, collection)):
            return str(step["class"])
    return None


def _sets_only_the_key(uuid: Processor, collection: Collection) -> bool:
    """/config hides the arguments of processors in solrconfig.xml, so the file has to say."""
    key = collection.schema.unique_key
    file = collection.client.get_bytes(f"{collection.name}/admin/file", {"file": "solrconfig.xml"})
    fields = {uuid.get("fieldName", key)}
    for element in ElementTree.fromstring(file).iter():
        if element.tag.endswith("XInclude}include"):
            return False
        if _kind({"class": element.get("class", "")}) == "UUID":
            fields.add(element.findtext("str[@name='fieldName']", key))
    return fields == {key}


def _kind(step: Processor) -> str:
    name = str(step["class"]).rpartition(".")[2]
    return name.removesuffix("ProcessorFactory").removesuffix("Request").removesuffix("Update")
