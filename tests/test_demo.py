import re
import socket

import pytest

from synotag.core.settings import load_settings
from synotag.solr.install import installation


def test_the_demo_shows_the_whole_job_and_stops_solr(cli, tmp_path, monkeypatch):
    programs = installation(load_settings())
    for name, value in programs.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("SYNOTAG_SOLR_INSTALL", str(programs.solr))
    monkeypatch.setenv("SYNOTAG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SYNOTAG_FILTER", "meant:for-another-collection")

    shown = cli.ok("demo")

    assert re.search(r"numpy.linalg.eigh\n  key terms .*eigen", shown)
    assert re.search(r"package_s +SciPy \(\d,\d+\)", shown)
    plain, expanded = map(int, re.findall(r": (\d+) hits", shown))
    assert 0 < plain < expanded
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int(re.search(r"localhost:(\d+)", shown)[1])))
    assert "sparse" in cli.ok("similar", "sparse matrix", "--model", tmp_path / "cache/demo/model")
