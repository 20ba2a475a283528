"""One readership's words never reach another's documents."""

import json
from pathlib import Path

import pytest

import synotag
from corpus import WORDS, records
from synotag.core.settings import load_settings
from synotag.workflows import tenancy


@pytest.mark.parametrize("field", ["allow_token_document", "acl_ss"])
def test_access_control_fields_need_a_filter(cli, solr, field):
    collection = solr.collection().add([{**record, field: "staff"} for record in records()])
    for command in ("run", "train"):
        assert f"access-control fields ({field}" in cli.fails(command, collection.url)
    assert not Path("synotag-model").exists()
    assert synotag.run(collection.url, filter="*:*").tagged == 200


def test_a_filter_confines_training_tagging_and_search(cli, docs):
    assert synotag.run(docs.url, filter="kind_s:sea").tagged == 50
    assert docs.count("synotag_model_s:*") == docs.count("synotag_model_s:* AND kind_s:sea") == 50
    assert not set(cli.ok("vectors").split()) & set(WORDS["sky"])
    found = cli.ok(
        "search", "*:*", "--solr", docs.url, "--filter", "kind_s:sky", "--format", "json"
    )
    assert json.loads(found)["found"] == 50
    assert json.loads(found)["facets"]["key_terms_ss"] == {}


def test_a_model_of_one_part_tags_no_other_until_told_to(docs):
    synotag.train(docs.url, filter="kind_s:sea")
    assert synotag.retag(docs.url, filter="kind_s:sky").tagged == 0
    assert synotag.retag(docs.url).tagged == 50
    synotag.index([{"id": "new", "text": "A mast.", "kind_s": "sky"}], solr=docs.url)
    assert docs.count("synotag_model_s:*") == 50
    assert synotag.retag(docs.url, filter="*:*").tagged == 151


def test_a_field_left_out_of_training_gives_no_tags(solr):
    collection = solr.collection().add([{**record, "notes": "Zorblax"} for record in records()])
    synotag.train(collection.url, text_field=["text"])
    synotag.retag(collection.url)
    assert collection.count("key_terms_ss:*") == 200
    assert collection.count("key_terms_ss:Zorblax") == 0


def test_the_default_model_stays_with_its_collection(solr, docs):
    other = solr.collection().add(records(8))
    synotag.train(docs.url)
    Path("synotag.toml").write_text('model = "synotag-model"')  # the default, copied
    with pytest.raises(synotag.SynotagError, match=f"learned from {docs.url}"):
        synotag.retag(other.url)
    assert synotag.retag(other.url, model="synotag-model").tagged == 8


def test_a_setting_maps_collections_to_models(solr, docs):
    other = solr.collection().add(records(40))
    Path("synotag.toml").write_text(f'[models]\n{docs.name} = "a"\n"{other.url}" = "b"')
    synotag.run(docs.url)
    synotag.run(other.url)
    synotag.train(other.url, model="c")
    assert [synotag.load(name).info()["documents"] for name in "abc"] == [200, 40, 40]


def test_a_filter_on_files_is_refused_rather_than_ignored(corpus_file):
    with pytest.raises(synotag.SynotagError, match="cannot be applied to files"):
        synotag.train(corpus_file, filter="kind_s:sea")


def test_the_same_name_on_another_server_is_another_collection(docs):
    manifest = synotag.train(docs.url).manifest
    tenancy.require_own_model(manifest, docs.url.replace("localhost", "127.0.0.1"), load_settings())
    with pytest.raises(synotag.SynotagError, match="learned from"):
        tenancy.require_own_model(manifest, f"http://localhost:1/solr/{docs.name}", load_settings())


def test_a_model_from_files_does_not_get_round_access_control(solr, model_dir):
    collection, private = solr.collection(), [{**record, "acl_s": "staff"} for record in records(8)]
    with pytest.raises(synotag.SynotagError, match="access-control"):
        synotag.index(private, solr=collection.url, model=model_dir)
    synotag.index(private, solr=collection.url)
    with pytest.raises(synotag.SynotagError, match="access-control"):
        synotag.retag(collection.url, model=model_dir)
    assert synotag.retag(collection.url, model=model_dir, filter="*:*").tagged == 8
