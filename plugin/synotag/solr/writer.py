"""The safe writer: adds fields to documents that are in Solr, and changes nothing else."""

from collections.abc import Mapping, Sequence
from typing import Any

from synotag.core.document import Record
from synotag.core.errors import UnsafeWriteError
from synotag.core.settings import Settings
from synotag.solr.chains import safe_chain
from synotag.solr.collection import Collection, Shard, exists
from synotag.solr.erasure import check_nothing_erased
from synotag.solr.tag_fields import check_tag_fields


class SafeWriter:
    """Making one checks the whole collection, writes nothing, and raises if tagging is unsafe."""

    def __init__(self, collection: Collection, settings: Settings) -> None:
        self._collection, self._settings = collection, settings
        self._key = str(collection.schema.unique_key)
        if not collection.schema.field("_version_"):
            raise UnsafeWriteError(
                f"{collection.name} has no _version_ field, so Solr cannot change a document in "
                "part. Add it and an updateLog, or load the original files with `synotag index`."
            )
        self.rebuilt_fields = set().union(*map(self._check, collection.shards))
        check_tag_fields(collection, settings)
        chosen = settings.update_chain
        self._chain = {"update.chain": chosen} if chosen else safe_chain(collection)

    @property
    def needed_fields(self) -> list[str]:
        """What `write` needs in each record, exactly as it was read."""
        router_field = self._collection.router.get("field")
        return [self._key, "_version_", *([router_field] if router_field else [])]

    def write(
        self, shard: Shard, records: Sequence[Record], values: Sequence[Mapping[str, Any]]
    ) -> int:
        """Sets the values on records read from this shard. Returns how many were nested.

        Those are skipped, because a patch can delete a parent's children. Solr itself skips a
        document that was changed or deleted since it was read.
        """
        self._collection.forget_schema()
        self._check(shard)  # again: these documents may have come with a field that is new
        nested = self._nested(shard, [str(record[self._key]) for record in records])
        patches = [
            {name: record[name] for name in self.needed_fields}
            | {name: {"set": value} for name, value in fields.items()}
            for record, fields in zip(records, values, strict=True)
            if str(record[self._key]) not in nested
        ]
        if any(len(patch) == len(self.needed_fields) for patch in patches):
            raise ValueError("A patch without an operation would replace its document.")
        params = {"failOnVersionConflicts": "false", **self._chain}
        if self._collection.router.get("name") == "implicit":
            params["_route_"] = str(shard.name)
        if patches:
            self._collection.client.post_json(f"{self._collection.name}/update", patches, params)
        return len(nested)

    def _check(self, shard: Shard) -> set[str]:
        return check_nothing_erased(self._collection, shard, self._settings.own_fields)

    def _nested(self, shard: Shard, ids: list[str]) -> set[str]:
        """Several documents have a parent's id as their _root_, and none has a child's."""
        if not self._collection.schema.field("_root_"):
            return set()
        queries = [f"{{!term f=_root_ cache=false key={n}}}{id_}" for n, id_ in enumerate(ids)]
        asked = {"rows": 0, "facet": "true", "facet.query": queries, **shard.params}
        sizes = self._collection.select(asked)["facet_counts"]["facet_queries"]
        return {
            id_
            for n, id_ in enumerate(ids)
            if sizes[str(n)] > 1 or (sizes[str(n)] == 0 and self._has_root(shard, id_))
        }

    def _has_root(self, shard: Shard, id_: str) -> bool:
        """A document from before the schema had _root_ has none, and is no child."""
        only = f"{{!term f={self._key} cache=false}}{id_}"
        return self._collection.count(only, exists("_root_"), shard=shard) > 0
