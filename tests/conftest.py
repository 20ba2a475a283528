import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import synotag
from corpus import records, write_jsonl
from solr_helper import Solr
from synotag.core.settings import load_settings
from synotag.solr.install import installation
from synotag.solr.server import PrivateSolr, free_port

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

WHICH_SOLR = {"SYNOTAG_SOLR_VERSION", "SYNOTAG_SOLR_INSTALL", "SYNOTAG_CACHE"}


@pytest.fixture(scope="session", autouse=True)
def _without_the_developers_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - WHICH_SOLR:
            if name.startswith("SYNOTAG_"):
                patch.delenv(name)
        patch.chdir(tmp_path_factory.mktemp("session"))
        yield


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", records())


@pytest.fixture(scope="session")
def model_dir(corpus_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    synotag.train(corpus_file, model=folder, threads=1)
    return folder


@pytest.fixture(scope="session")
def model(model_dir):
    return synotag.load(model_dir)


@pytest.fixture(scope="session")
def default_conf():
    script = (installation(load_settings()).solr / "bin/solr").resolve()
    return script.parent.parent / "server/solr/configsets/_default/conf"


@pytest.fixture(scope="session")
def server(tmp_path_factory, default_conf):
    private = PrivateSolr(tmp_path_factory.mktemp("solr"), free_port())
    private.start(load_settings())
    yield Solr(private.url, default_conf)
    private.stop()


@pytest.fixture
def solr(server):
    yield server
    server.clear()


@pytest.fixture
def docs(solr):
    """A schemaless collection that holds the test corpus, untagged."""
    return solr.collection().add(records())


class Command:
    """Runs `synotag` as a user does."""

    def __call__(self, *args, **how):
        how.setdefault("stdout", subprocess.PIPE)
        line = [sys.executable, "-m", "synotag", *map(str, args)]
        return subprocess.run(line, stderr=subprocess.PIPE, encoding="utf-8", **how)

    def ok(self, *args, **how):
        result = self(*args, **how)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def fails(self, *args, **how):
        """Returns the one line that says why."""
        result = self(*args, **how)
        assert result.returncode != 0
        assert "Traceback" not in result.stderr
        last = result.stderr.splitlines()[-1]
        assert last.startswith("Error: "), result.stderr
        return last


@pytest.fixture(scope="session")
def cli():
    return Command()
