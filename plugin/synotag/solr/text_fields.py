"""Which of a collection's fields hold its text."""

import re

from synotag.core.document import text_of
from synotag.core.errors import InputError
from synotag.core.settings import EVERYTHING, Settings
from synotag.solr.collection import Collection

_HEADING = re.compile(r"title|subject|headline", re.IGNORECASE)
_ACCESS_CONTROL = re.compile(r"(allow|deny)_token_|acl", re.IGNORECASE)


def stored_text_fields(collection: Collection, settings: Settings) -> list[str]:
    """The fields to learn from and to tag by, headings first."""
    schema = collection.schema
    for name in settings.text_field:
        if not schema.is_recoverable(name) or name in settings.own_fields:
            raise InputError(f"{collection.name} has no stored field {name} to read text from.")
    if settings.text_field:
        return settings.text_field
    text = _text_fields(collection, settings)
    stored = {name for name in text if schema.is_recoverable(name)}
    if not stored:
        hint = f" The text in {', '.join(sorted(text))} is indexed but not stored." if text else ""
        raise InputError(
            f"{collection.name} has no stored text.{hint} Name a stored field with --text-field, "
            "or train from the original files and load them with `synotag index`."
        )
    copied = {target for name in stored for target in schema.targets_of(name)}
    return sorted(stored - copied or stored, key=lambda name: (not _HEADING.search(name), name))


def searched_fields(collection: Collection, settings: Settings) -> list[str]:
    """Indexed text fields, each text once: a catch-all field stands for those copied into it."""
    if settings.text_field:
        names = set(settings.text_field)
        for name in names:
            if not collection.schema.field(name).get("indexed"):
                raise InputError(f"{collection.name} has no indexed field {name} to search.")
        return settings.text_field
    schema = collection.schema
    indexed = {n for n in _text_fields(collection, settings) if schema.field(n).get("indexed")}
    if not indexed:
        raise InputError(f"{collection.name} has no indexed text. Name a field with --text-field.")
    copied = {target for name in indexed for target in schema.targets_of(name)}
    originals = indexed - copied or indexed
    catch_alls = set.intersection(*(schema.targets_of(name) for name in originals)) & indexed
    return sorted(catch_alls)[:1] if catch_alls and len(originals) > 1 else sorted(originals)


def main_text_field(collection: Collection, fields: list[str], settings: Settings) -> str:
    """The one with the most text in a sample of the documents."""
    params = {"fl": fields, "rows": 100, "fq": settings.filter or EVERYTHING}
    sample = collection.select(params)["response"]["docs"]
    return max(fields, key=lambda name: sum(len(text_of(record, [name])) for record in sample))


def access_control_fields(collection: Collection) -> list[str]:
    schema = collection.schema
    names = {*schema.fields, *schema.dynamic_fields, *collection.field_names()}
    return sorted(filter(_ACCESS_CONTROL.match, names))


def _text_fields(collection: Collection, settings: Settings) -> set[str]:
    schema = collection.schema
    names = collection.field_names() - {*settings.own_fields, schema.unique_key}
    return {name for name in names if schema.is_text(name) and not _ACCESS_CONTROL.match(name)}
