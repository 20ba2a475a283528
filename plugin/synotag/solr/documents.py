"""From a record to the document that Solr is sent."""

import json
from typing import Any

from synotag.core.document import Record
from synotag.solr.erasure import SOLRS_OWN
from synotag.solr.schema import Schema


def as_solr_document(record: Record, schema: Schema) -> dict[str, Any]:
    return {
        name: _values(name, value, schema) if isinstance(value, list) else _flat(value)
        for name, value in record.items()
        if name not in SOLRS_OWN and value is not None
    }


def _values(name: str, values: list[Any], schema: Schema) -> Any:
    """Several texts become one, where the field takes only one."""
    flat = list(map(_flat, values))
    takes_one_text = schema.is_text(name) and not schema.field(name).get("multiValued")
    return "\n\n".join(map(str, flat)) if takes_one_text else flat


def _flat(value: Any) -> Any:
    """An object becomes JSON text, since Solr would take it for a patch or for a child."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
