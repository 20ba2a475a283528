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
        self.rebuilt_fields: set[str] = set()
        for shard in collection.shards:
            self.rebuilt_fields |= self._check(shard, collection.field_names(shard))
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
        present = self._collection.field_names(shard)
        self._collection.reread_schema()
        self._check(shard, present)  # again: these documents may have come with a new field
        ids = [str(record[self._key]) for record in records]
        nested = self._nested(shard, ids) if "_root_" in present else set()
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

    def _check(self, shard: Shard, present: set[str]) -> set[str]:
        data_fields = present - set(self._settings.own_fields)
        return check_nothing_erased(self._collection, shard, data_fields)

    def _nested(self, shard: Shard, ids: list[str]) -> set[str]:
        """Several documents have a parent's id as their _root_, and none has a child's."""
        sizes = self._count_rooted(shard, "_root_", ids)
        # Nor has any the id of a document from before the schema had _root_, which is no child.
        doubtful = [id_ for id_, size in sizes.items() if size == 0]
        children = self._count_rooted(shard, self._key, doubtful) if doubtful else {}
        return {id_ for id_, size in sizes.items() if size > 1 or children.get(id_)}

    def _count_rooted(self, shard: Shard, field: str, values: list[str]) -> dict[str, int]:
        """For each value, how many documents have it in the field and have a _root_."""
        queries = [f"{{!term f={field} cache=false key={n}}}{v}" for n, v in enumerate(values)]
        asked = {"fq": exists("_root_"), "rows": 0, "facet": "true", "facet.query": queries}
        reply = self._collection.select({**asked, "logParamsList": "", **shard.params})
        counts = reply["facet_counts"]["facet_queries"]
        return {value: counts[str(n)] for n, value in enumerate(values)}
