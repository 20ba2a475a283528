"""Choosing an update chain that leaves a patched document's other fields alone.

A processor sees only the patch: one that sets defaults or signatures overwrites real values.
"""

from collections.abc import Iterator
from typing import Any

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


def safe_chain(collection: Collection) -> dict[str, str]:
    """The request parameters for a harmless chain: the usual one if it is so, or else another."""
    config = collection.client.get(f"{collection.name}/config")["config"]
    named = config.get("updateProcessor", {})
    chains = {
        chain.get("name"): chain for chain in _as_list(config.get("updateRequestProcessorChain"))
    }
    params = _handler_params(collection)
    usual = params.get("update.chain") or next(
        (name for name, chain in chains.items() if str(chain.get("default")).lower() == "true"), ""
    )

    def harm(chain: dict[str, Any]) -> str | None:
        steps = [*_listed(params, "processor", named), *_steps(chain, named)]
        return _first_harmful([*steps, *_listed(params, "post-processor", named)], collection)

    harmful = harm(chains.get(usual, {}))
    if not harmful:
        return {}
    if not params.get("invariant"):
        for name, chain in chains.items():
            if name and not harm(chain) and "Run" in map(_kind, _steps(chain, named)):
                return {"update.chain": name}
    raise UnsafeWriteError(
        f"Updates to {collection.name} pass through {harmful}, which could overwrite fields of a "
        "document that is only being tagged. Add an update chain with just the Log, Distributed "
        "and Run processors to solrconfig.xml, or name a chain that you trust in update_chain."
    )


def _handler_params(collection: Collection) -> dict[str, Any]:
    """The parameters that /update adds by itself, from initParams and parameter sets too."""
    asked = {"componentName": "/update", "expandParams": "true"}
    reply = collection.client.get(f"{collection.name}/config/requestHandler", asked)
    handler = reply["config"]["requestHandler"]["/update"]
    params: dict[str, Any] = {}
    for part in ("defaults", "appends", "_effectiveParams_", "invariants"):
        params.update(handler.get(part, {}))
    return {**params, "invariant": "update.chain" in handler.get("invariants", {})}


def _steps(chain: dict[str, Any], named: dict[str, Processor]) -> Iterator[Processor]:
    yield from _listed(chain, "processor", named)
    yield from _as_list(chain.get(""))
    yield from _listed(chain, "post-processor", named)


def _listed(owner: dict[str, Any], key: str, named: dict[str, Processor]) -> list[Processor]:
    names = [name.strip() for name in ",".join(_as_list(owner.get(key))).split(",")]
    return [named.get(name, {"class": name}) for name in names if name]


def _first_harmful(steps: list[Processor], collection: Collection) -> str | None:
    merged = False
    key = collection.schema.unique_key
    for step in steps:
        kind = _kind(step)
        merged |= kind == "Distributed"
        sets_key = kind == "UUID" and step.get("fieldName", key) == key
        if not (kind in _HARMLESS or sets_key or (merged and kind in _HARMLESS_AFTER_MERGE)):
            field = step.get("fieldName") or step.get("signatureField")
            return f"{step['class']} (field {field})" if field else str(step["class"])
    return None


def _kind(step: Processor) -> str:
    name = str(step["class"]).rpartition(".")[2]
    return name.removesuffix("ProcessorFactory").removesuffix("Request").removesuffix("Update")


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
