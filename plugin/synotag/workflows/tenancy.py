"""Keeping one readership's words away from another's documents.

Related terms carry words between documents, so a model is as private as all that it read.
"""

from collections.abc import Sequence
from pathlib import Path

from synotag.core.errors import InputError, UnsafeWriteError
from synotag.core.settings import EVERYTHING, Settings
from synotag.solr.address import address_of
from synotag.store.version import Manifest


def model_folder(urls: Sequence[str], settings: Settings) -> Path:
    """The folder that `models` gives these collections, or else the usual one."""
    folders = {_mapped(url, settings) or settings.model for url in urls} or {settings.model}
    if len(folders) > 1:
        raise InputError("These collections have different models. Name one with --model.")
    return folders.pop()


def require_filter_for_private(url: str, settings: Settings) -> None:
    from synotag.solr.collection import open_collections
    from synotag.solr.text_fields import access_control_fields

    for collection in [] if settings.filter else open_collections(url, settings):
        if fields := access_control_fields(collection):
            raise InputError(
                f"{collection.name} has access-control fields ({', '.join(fields)}), and related "
                "terms carry words between documents. Name the part that one readership may see "
                "with --filter, or say that everyone may see all of it with --filter '*:*'."
            )


def require_own_model(manifest: Manifest, url: str, settings: Settings) -> None:
    """A model that merely lies in the default folder does not tag another collection."""
    chosen = "model" in settings.model_fields_set or _mapped(url, settings)
    learned_from, name = manifest["collections"], address_of(url).name
    if learned_from and not chosen and name not in learned_from:
        raise UnsafeWriteError(
            f"The model in {settings.model} learned from {', '.join(learned_from)}, and would put "
            f"its words into {name}. Name a model with --model, even this one."
        )


def confining_filter(manifest: Manifest, settings: Settings) -> str | None:
    """A model of part of a collection tags only that part, unless the filter says everything."""
    return None if EVERYTHING in (settings.filter, manifest["filter"]) else manifest["filter"]


def with_fields_learned(manifest: Manifest, url: str, settings: Settings) -> Settings:
    """A field that training left out on purpose gives no tags either."""
    if settings.text_field or address_of(url).name not in manifest["collections"]:
        return settings
    return settings.model_copy(update={"text_field": manifest["text_fields"]})


def _mapped(url: str, settings: Settings) -> Path | None:
    address = address_of(url)
    by_key = {key.rstrip("/"): folder for key, folder in settings.models.items()}
    return by_key.get(str(address)) or by_key.get(address.name)
