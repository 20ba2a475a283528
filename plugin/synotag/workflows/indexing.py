"""Loading documents into Solr, tagged if there is a model."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from typing import IO, Any

from synotag.core.batches import batched, in_threads
from synotag.core.document import Document, Record
from synotag.core.errors import InputError, SolrError
from synotag.core.progress import log, progress
from synotag.core.settings import Settings
from synotag.solr.address import address_of
from synotag.solr.collection import Collection, is_same_index, open_collections
from synotag.solr.creation import create_collection
from synotag.solr.erasure import SOLRS_OWN
from synotag.solr.schema import Schema
from synotag.solr.tag_fields import check_tag_fields, declare_tag_fields
from synotag.sources.reading import USUAL_TEXT_FIELDS, Entry, Source, read, urls_in
from synotag.store.folder import ModelFolder
from synotag.workflows import tenancy
from synotag.workflows.model import Model

BATCH_BYTES = 2_000_000


def index(sources: Sequence[Source], url: str, settings: Settings, create: bool) -> int:
    """Loads and commits, and returns how many. Nothing is sent until all of it has been read."""
    model = _model_for(url, settings)
    entries = read(sources, settings, whole=True)
    if not create:
        _target(url, settings)  # fails now, not after the reading
    with tempfile.TemporaryFile() as checked:
        count = _set_aside(entries, checked, settings if model else None)
        if create and create_collection(url, settings):
            log.info("Created the collection %s.", address_of(url).name)
        collection = _target(url, settings)
        origins = (
            part for source in urls_in(sources) for part in open_collections(source, settings)
        )
        if any(is_same_index(origin, collection) for origin in origins):
            raise InputError(
                "Loading a collection into itself would lose what it does not store. To tag it in "
                "place, use `synotag retag`."
            )
        if model:
            check_tag_fields(collection, settings)
            main_text = (settings.text_field or USUAL_TEXT_FIELDS)[-1]
            declare_tag_fields(collection, main_text, settings)
        checked.seek(0)
        _send(checked, count, collection, model, settings)
    log.info("Indexed %s documents, %s.", f"{count:,}", "tagged" if model else "without tags")
    return count


def _model_for(url: str, settings: Settings) -> Model | None:
    folder = ModelFolder(tenancy.model_folder([url], settings))
    if not folder.exists():
        return None
    model = Model(folder.current(), settings)
    tenancy.require_own_model(model.manifest, url, settings)
    if confined := tenancy.confining_filter(model.manifest, settings):
        log.warning("The model is only for %s, so `synotag retag` has to add the tags.", confined)
        return None
    return model


def _target(url: str, settings: Settings) -> Collection:
    collection, *others = open_collections(url, settings)
    if others:
        raise InputError(f"{address_of(url)} stands for several collections. Name one of them.")
    return collection


def _set_aside(entries: Iterable[Entry], file: IO[bytes], tagging: Settings | None) -> int:
    seen: set[int] = set()
    count = 0
    for document, record, has_id in entries:
        if not has_id:
            raise InputError(f"Record {document.id} has no id. Name its field with --id-field.")
        if tagging and tagging.model_field not in record:
            for name in tagging.own_fields & record.keys():
                raise InputError(
                    f"Record {document.id} has its own {name}, which tags would overwrite. Give "
                    "synotag's field another name in synotag.toml."
                )
        file.write(json.dumps([document, _flat(record)], default=str).encode() + b"\n")
        seen.add(hash(document.id))
        count += 1
    if count > len(seen):
        log.warning("%d records repeat an id. Solr keeps the last of each.", count - len(seen))
    return count


def _flat(record: Record) -> dict[str, Any]:
    """Objects become JSON text, since Solr would take them for patches or for children."""

    def value_of(value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value

    return {
        name: list(map(value_of, value)) if isinstance(value, list) else value_of(value)
        for name, value in record.items()
        if name not in SOLRS_OWN and value is not None
    }


def _joined(record: Record, schema: Schema) -> dict[str, Any]:
    """Several texts become one, where the field takes only one."""

    def takes_one_text(name: str) -> bool:
        return schema.is_text(name) and not schema.field(name).get("multiValued")

    return {
        name: "\n\n".join(map(str, value))
        if isinstance(value, list) and takes_one_text(name)
        else value
        for name, value in record.items()
    }


def _send(
    lines: Iterable[bytes],
    count: int,
    collection: Collection,
    model: Model | None,
    settings: Settings,
) -> None:
    key = collection.schema.unique_key or "id"

    def prepare(batch: list[bytes]) -> list[dict[str, Any]]:
        pairs = [json.loads(line) for line in batch]
        documents = [Document(*document) for document, _ in pairs]
        tags = model.solr_fields(documents) if model else [{}] * len(pairs)
        return [
            {**_joined(record, collection.schema), key: document.id, **added}
            for (_, record), document, added in zip(pairs, documents, tags, strict=True)
        ]

    sent = 0
    with progress(f"Indexing into {collection.name}", count) as advance:
        # One batch after another, so that the last of two records with one id wins.
        for records in in_threads(prepare, batched(lines, len, BATCH_BYTES), settings.threads):
            try:
                collection.client.post_json(f"{collection.name}/update", records)
            except SolrError as error:
                raise SolrError(
                    f"{error} ({sent:,} of {count:,} documents were sent before.)"
                ) from None
            sent += len(records)
            advance(len(records))
    collection.commit()
