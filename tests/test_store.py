import json
import shutil
from pathlib import Path

import pytest

import synotag
from corpus import records
from synotag.store.folder import ModelFolder


@pytest.fixture
def folder(model_dir):
    return shutil.copytree(model_dir, Path("synotag-model"))


def test_a_saved_model_loads_equal(corpus_file):
    trained, loaded = synotag.train(corpus_file), synotag.load()
    assert loaded.info() == trained.info()
    assert loaded.similar("comet") == trained.similar("comet")
    assert loaded.tag(records(8)) == trained.tag(records(8))


def test_training_adds_a_generation_and_use_goes_back(cli, folder, corpus_file):
    first = synotag.load()
    second = synotag.train(corpus_file, dim=8)
    assert (second.info()["version"], second.info()["versions"]) == (2, [1, 2])
    assert second.info()["generation"] != first.info()["generation"]

    cli.ok("use", 1)
    assert synotag.load().similar("comet") == first.similar("comet")
    assert "It has: 1, 2" in cli.fails("use", 7)


def test_a_version_holds_only_json_npy_and_parquet(model):
    assert {file.suffix for file in model.version.path.iterdir()} == {".json", ".npy", ".parquet"}


@pytest.mark.parametrize("damage", [Path.unlink, lambda f: f.write_bytes(f.read_bytes()[:200])])
@pytest.mark.parametrize("name", ["manifest.json", "vectors.npy", "terms.parquet"])
def test_a_damaged_file_is_named(folder, name, damage):
    damage(folder / "versions/1" / name)
    with pytest.raises(synotag.SynotagError, match=f"damaged: .*{name}"):
        synotag.load().similar("comet")


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "versions/1/manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(synotag.SynotagError, match=r"format 99.*Upgrade"):
        synotag.load()


def test_one_writer_at_a_time_while_readers_go_on(cli, folder, corpus_file):
    with ModelFolder(folder).writing():
        assert "Another synotag is writing" in cli.fails("train", corpus_file)
        assert "galaxy" in cli.ok("vectors")
