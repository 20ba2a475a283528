"""Failures that a user can act on. Each message is one line that names the cause."""

import re

_CREDENTIALS = re.compile(
    r"""(\b\w+://)[^\s:/]+:(?!\d+(?:[/\s]|$))[^\n]*?@(?=[^\s@]*(?:\s|$))  # in a URL
      | (?<![^\s(])(\w+:/)?[^\s:/(]+:(?!//)\S*@(?=[\w.:-]+/)  # in one with a mistyped start
    """,
    re.VERBOSE,
)


def hide_credentials(text: str) -> str:
    """Takes `user:password@` out of every URL in the text, mistyped ones too."""
    return _CREDENTIALS.sub(r"\1\2", text)


class SynotagError(Exception):
    """The base of all that synotag raises on purpose."""

    def __init__(self, message: str) -> None:
        super().__init__(hide_credentials(" ".join(message.split())))


class InputError(SynotagError):
    """A source, a setting or an argument cannot be used."""


class ModelError(SynotagError):
    """The model is missing, damaged or busy."""


class SolrError(SynotagError):
    """Solr could not be reached, or refused a request."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class UnsafeWriteError(SynotagError):
    """Writing tags would lose or expose something."""
