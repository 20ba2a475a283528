"""Reading a collection's text, a page at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from synotag.core.document import Document, Record, text_of
from synotag.core.errors import InputError
from synotag.core.settings import EVERYTHING, Settings
from synotag.solr.collection import Collection, Shard
from synotag.solr.text_fields import stored_text_fields

FIRST_PAGE, LARGEST_PAGE = 50, 1000  # documents
PAGE_CHARACTERS = 2_000_000

Page = list[tuple[Document, Record]]


class TextReader:
    """Sees only the documents that match the `filter` setting."""

    def __init__(self, collection: Collection, settings: Settings) -> None:
        self.collection, self._settings = collection, settings
        key = collection.schema.unique_key
        if not key or not collection.schema.is_recoverable(key):
            raise InputError(f"{collection.name} has no stored unique key, so it cannot be paged.")
        self.key = key

    @cached_property
    def text_fields(self) -> list[str]:
        return stored_text_fields(self.collection, self._settings)

    def count(self, *filters: str) -> int:
        return self.collection.count(self._settings.filter, *filters)

    def pages(self, shard: Shard, fields: Sequence[str] = (), *filters: str) -> Iterator[Page]:
        """Each record has the key, the text fields and `fields`. Pages shrink for long texts."""
        id_field = self._settings.id_field or self.key
        params = {
            "fl": list(dict.fromkeys([self.key, id_field, *self.text_fields, *fields])),
            "fq": [self._settings.filter or EVERYTHING, *filters],
            "sort": f"{self.key} asc",
            **shard.params,
        }
        cursor, rows = "*", FIRST_PAGE
        while True:
            reply = self.collection.select({**params, "cursorMark": cursor, "rows": rows})
            records = reply["response"]["docs"]
            if not records:
                return
            page = [(self._document(record, id_field), record) for record in records]
            yield page
            characters = sum(len(document.text) for document, _ in page)
            rows = min(LARGEST_PAGE, 1 + PAGE_CHARACTERS * len(page) // (characters + 1))
            cursor = reply["nextCursorMark"]

    def _document(self, record: Record, id_field: str) -> Document:
        name = record.get(id_field, record[self.key])
        first = name[0] if isinstance(name, list) else name
        return Document(str(first), text_of(record, self.text_fields))
