import re
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from synotag import SynotagError
from synotag.core.errors import hide_credentials
from synotag.core.settings import Settings, load_settings
from synotag.solr.address import parse_url

REFERENCE = (files("synotag_conf") / "synotag.toml").read_text(encoding="utf-8")


def test_the_reference_has_every_setting_and_its_default(monkeypatch):
    for name in Settings.model_fields:
        monkeypatch.delenv(f"SYNOTAG_{name.upper()}", raising=False)
    with_examples = re.sub(r"(?m)^# (?=\w+ = )", "", REFERENCE)
    assert set(tomllib.loads(with_examples)) == set(Settings.model_fields)
    assert Settings(**tomllib.loads(with_examples)).epochs == 10
    assert Settings(**tomllib.loads(REFERENCE)).model_dump() == Settings().model_dump()


def test_flags_win_over_variables_and_those_over_the_file(monkeypatch):
    Path("synotag.toml").write_text("dim = 1\r\nwindow = 1\r\nseed = 1", encoding="utf-8-sig")
    monkeypatch.setenv("SYNOTAG_DIM", "2")
    monkeypatch.setenv("SYNOTAG_WINDOW", "2")
    monkeypatch.setenv("SYNOTAG_TEXT_FIELD", "head, body")
    settings = load_settings(dim=3, window=None)
    assert (settings.dim, settings.window, settings.seed) == (3, 2, 1)
    assert settings.text_field == ["head", "body"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dims = 3", "dims: no such setting"),
        ("dim = 0", "dim: .* greater than or equal to 1"),
        ("dim = ", "not valid TOML"),
        ('filter = ""', "filter"),
        ('key_terms_field = "related_terms_ss"', "a name of its own"),
    ],
)
def test_a_bad_setting_is_named(text, message):
    Path("synotag.toml").write_text(text)
    with pytest.raises(SynotagError, match=message):
        load_settings()


@pytest.mark.parametrize("tail", ["docs", "docs/", "#/docs/query", "docs/select?q=a"])
def test_urls_as_people_copy_them(tail):
    address, login = parse_url(f"https://me:p%40ss@localhost:8983/solr/{tail}")
    assert (str(address), login) == ("https://localhost:8983/solr/docs", ("me", "p@ss"))


@pytest.mark.parametrize(
    "url",
    [
        "http://localhost:8983/solr",
        "localhost/solr/docs",
        "http://me:se/cret@localhost/solr/docs",
        "http://me:1/se cret@localhost/solr/docs",
    ],
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(SynotagError, match="not a collection's URL") as caught:
        parse_url(url)
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize("start", ["http://", "https:/", ""])
def test_credentials_are_hidden_in_messages(start):
    assert hide_credentials(f"see ({start}me:p@s/s@host/solr)") == f"see ({start}host/solr)"
    assert hide_credentials("http://host:8983/solr, me@host") == "http://host:8983/solr, me@host"


def test_a_filter_is_no_login_and_a_password_may_have_spaces():
    assert hide_credentials("match acl:bob@example.com in") == "match acl:bob@example.com in"
    assert hide_credentials("(http://me:a b@host/solr)") == "(http://host/solr)"
