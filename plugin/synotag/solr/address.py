"""A collection's URL, taken apart."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from synotag.core.errors import InputError

_NAME = re.compile(r"[\w.][\w.-]*", re.ASCII)


class Address(NamedTuple):
    base: str  # without credentials, as http://localhost:8983/solr
    name: str

    def __str__(self) -> str:
        return f"{self.base}/{self.name}"


def address_of(url: str) -> Address:
    return parse_url(url)[0]


def parse_url(url: str) -> tuple[Address, tuple[str, str] | None]:
    """The address, and the user and password if the URL has them."""
    problem = InputError(
        "That is not a collection's URL, which looks like http://localhost:8983/solr/NAME."
        + (" Put a password in SYNOTAG_SOLR_PASSWORD instead." if "@" in url else f" It was: {url}")
    )
    try:
        parts = urlsplit(url.strip())
        _ = parts.port
    except ValueError:
        raise problem from None
    steps = [step for step in parts.path.split("/") if step]
    if parts.fragment:  # copied from Solr's admin page: /solr/#/NAME/query
        steps += parts.fragment.strip("/").split("/")[:1]
    elif len(steps) > 2 and steps[-1] in ("select", "query", "update"):
        steps.pop()
    if parts.scheme not in ("http", "https") or not parts.hostname or len(steps) < 2:
        raise problem
    if not _NAME.fullmatch(steps[-1]) or "@" in parts.path + parts.query + parts.fragment:
        raise problem
    base = "/".join([f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", *steps[:-1]])
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return Address(base, steps[-1]), login
