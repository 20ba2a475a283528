"""Finding the fields that an atomic update would erase.

Solr rebuilds a patched document from its stored values, and answers 200 whatever is lost.
"""

from synotag.core.errors import UnsafeWriteError
from synotag.solr.collection import Collection, Shard, exists
from synotag.solr.schema import Schema, matches

SOLRS_OWN = {"_version_", "_root_", "_nest_path_", "_nest_parent_"}
_COMPOUND_CLASSES = {"BBoxField", "CurrencyFieldType", "PointType", "PointVectorFieldType"}

WAY_OUT = (
    "Make it stored and reindex, or tag the original files as you load them: "
    "`synotag index FILES --solr URL`."
)


def check_nothing_erased(collection: Collection, shard: Shard, fields: set[str]) -> set[str]:
    """Raises if a field would be lost. Returns the copyField targets, which Solr will rebuild."""
    schema = collection.schema
    present = fields - SOLRS_OWN
    sources: dict[str, list[str]] = {}
    for name in sorted(present):
        for target in schema.targets_of(name):
            sources.setdefault(target, []).append(name)

    def refuse(name: str, reason: str) -> UnsafeWriteError:
        return UnsafeWriteError(
            f"Tagging {collection.name} would erase the field {name}, {reason}. {WAY_OUT}"
        )

    for name in sorted(present):
        if schema.is_recoverable(name) or _is_part_of_compound(schema, name, present):
            continue
        if source := _discarded_source(schema, name):
            reason = f"which is copied from {source}, a field that is not stored"
        elif name not in sources:
            reason = "which is not stored"
        elif _has_own_values(collection, shard, name, sources[name]):
            reason = "which is not stored, and holds values that no copyField put there"
        else:
            continue
        if not schema.is_queryable(name) or collection.count(exists(name), shard=shard):
            raise refuse(name, reason)
    return {name for name in sources.keys() & present if not schema.is_recoverable(name)}


def _is_part_of_compound(schema: Schema, name: str, present: set[str]) -> bool:
    """Money, points and boxes keep their numbers in fields that Solr fills again by itself."""
    return any(
        schema.class_of(whole) in _COMPOUND_CLASSES and schema.is_recoverable(whole)
        for whole in present
        if name.startswith(f"{whole}_")
    )


def _discarded_source(schema: Schema, target: str) -> str | None:
    """A field that feeds the target and leaves no trace of its own in the index."""
    for copy in schema.copies:
        if matches(copy.dest, target):
            for name in (copy.source, *schema.fields):
                feeds = name == copy.source or copy.target_of(name) == target
                traceless = not schema.is_recoverable(name) and not schema.is_queryable(name)
                if feeds and traceless and schema.field(name):
                    return name
    return None


def _has_own_values(collection: Collection, shard: Shard, target: str, sources: list[str]) -> bool:
    """Whether some document has the target but none of its sources."""
    if not all(map(collection.schema.is_queryable, [target, *sources])):
        return False
    lacking = " ".join(f"-{exists(source)}" for source in sources)
    return collection.count(f"+{exists(target)} {lacking}", shard=shard) > 0
