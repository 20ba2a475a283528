"""Choosing an update chain that leaves a patched document's other fields alone.

A processor sees only the patch: one that sets defaults or signatures overwrites real values.
"""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from synotag.core.errors import UnsafeWriteError
from synotag.solr.collection import Collection

Processor = dict[str, Any]

_HARMLESS = {
    "AddSchemaFields", "Distributed", "FieldNameMutating", "HTMLStripField", "Log",
    "NumFieldLimiting", "ParseBooleanField", "ParseDateField", "ParseDoubleField",
    "ParseFloatField", "ParseIntField", "ParseLongField", "RemoveBlankField", "Run", "TrimField",
    "IgnoreCommitOptimize", "IgnoreLargeDocument", "Nested", "Tolerant", "UniqFields",
}  # fmt: skip
# Once Solr has merged the patch into the document, these find their fields already set.
_HARMLESS_AFTER_MERGE = {"DefaultValue", "Timestamp", "UUID"}
_UPDATE_PATHS = {"/update", "/update/*", "/update/**", "/*", "/**"}


def safe_chain(collection: Collection) -> dict[str, str]:
    """The request parameters for a harmless chain: the usual one if it is so, or else another."""
    config = collection.client.get(f"{collection.name}/config")["config"]
    named = config.get("updateProcessor", {})
    chains = {
        chain.get("name"): chain for chain in _as_list(config.get("updateRequestProcessorChain"))
    }
    params, is_fixed = _handler_params(collection, config)
    usual = params.get("update.chain") or next(
        (name for name, chain in chains.items() if str(chain.get("default")).lower() == "true"), ""
    )

    def harm(chain: dict[str, Any]) -> str | None:
        steps = [*_listed(params, "processor", named), *_steps(chain, named)]
        return _first_harmful([*steps, *_listed(params, "post-processor", named)], collection)

    harmful = harm(chains.get(usual, {}))
    if not harmful:
        return {"update.chain": usual} if usual else {}
    if not is_fixed:
        for name, chain in chains.items():
            if name and not harm(chain) and "Run" in map(_kind, _steps(chain, named)):
                return {"update.chain": name}
    raise UnsafeWriteError(
        f"Updates to {collection.name} pass through {harmful}, which could overwrite fields of a "
        "document that is only being tagged. Add an update chain with just the Log, Distributed "
        "and Run processors to solrconfig.xml, or name a chain that you trust in update_chain."
    )


def _handler_params(collection: Collection, config: dict[str, Any]) -> tuple[dict[str, Any], bool]:
    """The parameters that /update adds by itself, and whether its chain is an invariant."""
    asked = {"componentName": "/update", "expandParams": "true"}
    reply = collection.client.get(f"{collection.name}/config/requestHandler", asked)
    handler = reply["config"]["requestHandler"]["/update"]
    layers = [
        shared
        for shared in _as_list(config.get("initParams"))
        if _UPDATE_PATHS & _names(shared.get("path")).keys()
        or shared.get("name") in _names(handler.get("initParams"))
    ]
    layers.append(handler)
    params: dict[str, Any] = {}
    for part in ("defaults", "appends", "_effectiveParams_", "invariants"):
        for layer in layers:
            params.update(layer.get(part, {}))
    return params, any("update.chain" in layer.get("invariants", {}) for layer in layers)


def _steps(chain: dict[str, Any], named: dict[str, Processor]) -> Iterator[Processor]:
    yield from _listed(chain, "processor", named)
    # /config lists processors by name and loses their order, so those with one count as early.
    for name in sorted(chain, key=lambda name: name == ""):
        yield from (step for step in _as_list(chain[name]) if isinstance(step, dict))
    yield from _listed(chain, "post-processor", named)


def _listed(owner: dict[str, Any], key: str, named: dict[str, Processor]) -> list[Processor]:
    return [named.get(name, {"class": name}) for name in _names(owner.get(key))]


def _names(value: Any) -> dict[str, None]:
    return dict.fromkeys(",".join(_as_list(value)).replace(",", " ").split())


def _first_harmful(steps: list[Processor], collection: Collection) -> str | None:
    merged = False
    for step in steps:
        kind = _kind(step)
        merged |= kind == "Distributed"
        harmless = kind in _HARMLESS or (merged and kind in _HARMLESS_AFTER_MERGE)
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


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
