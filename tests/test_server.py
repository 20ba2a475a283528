"""The private Solr, and a standalone one behind TLS and a password."""

import base64
import hashlib
import json
import shutil
import socket
from pathlib import Path

import pytest
import requests
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs12

from corpus import records
from solr_helper import Collection
from synotag.solr.server import PrivateSolr, free_port

PASSWORD = "hunter2 é@/"


def test_start_stop_and_start_again(cli, corpus_file, monkeypatch):
    monkeypatch.setenv("ZK_HOST", f"127.0.0.1:{free_port()}")  # meant for some other Solr
    port = free_port()
    try:
        url = cli.ok("solr", "start", "--port", port, "--home", "my home").strip()
        cli.ok("index", corpus_file, "--solr", f"{url}/docs", "--create")
        assert cli.ok("solr", "start", "--home", "my home").strip() == url
        assert "is in use" in cli.fails("solr", "start", "--port", port, "--home", "other")
        assert "No Solr" in cli("solr", "stop", "--port", port, "--home", "other").stderr
        with pytest.raises(ConnectionRefusedError):  # it would answer if bound to every address
            socket.create_connection(("127.0.0.2", port), timeout=2)

        cli.ok("solr", "stop", "--port", port)
        with pytest.raises(requests.ConnectionError):
            requests.get(url)
        cli.ok("solr", "start", "--home", "my home")
        assert "200 hits" in cli.ok("search", "*:*", "--solr", f"{url}/docs")
    finally:
        PrivateSolr(Path("my home")).stop()


def test_a_wrong_installation_is_named(cli, monkeypatch):
    monkeypatch.setenv("SYNOTAG_SOLR_INSTALL", "nowhere")
    assert "has no bin/solr" in cli.fails("solr", "start", "--port", free_port(), "--home", "h")


def guard(home):
    """Sets a home up for TLS and basic authentication, and returns the authority's file."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(home / "ca.pem")
    issued = authority.issue_cert("localhost")
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
    certificate = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())
    lock = serialization.BestAvailableEncryption(b"secret")
    (home / "keys.p12").write_bytes(
        pkcs12.serialize_key_and_certificates(b"solr", key, certificate, None, lock)
    )
    stores = (
        f"SOLR_SSL_{kind}_STORE={home}/keys.p12\nSOLR_SSL_{kind}_STORE_PASSWORD=secret\n"
        for kind in ("KEY", "TRUST")
    )
    (home / "solr.in.sh").write_text("SOLR_SSL_ENABLED=true\n" + "".join(stores))

    salt = b"salt"
    digest = hashlib.sha256(hashlib.sha256(salt + PASSWORD.encode()).digest()).digest()
    login = " ".join(base64.b64encode(part).decode() for part in (digest, salt))
    security = {"class": "solr.BasicAuthPlugin", "blockUnknown": True, "credentials": {"me": login}}
    (home / "security.json").write_text(json.dumps({"authentication": security}))
    return home / "ca.pem"


def test_run_on_a_standalone_solr_with_tls_and_a_password(cli, tmp_path, default_conf, monkeypatch):
    home, port = tmp_path / "home", free_port()
    shutil.copytree(default_conf, home / "docs/conf")
    (home / "docs/core.properties").write_text("name=docs\n")
    authority = guard(home)
    url = f"https://localhost:{port}/solr/docs"
    try:
        cli.ok("solr", "start", "--standalone", "--port", port, "--home", home)
        docs = Collection(url, auth=(b"me", PASSWORD.encode()), verify=authority)

        assert "solr_ca" in cli.fails("run", url)
        monkeypatch.setenv("SYNOTAG_SOLR_CA", str(authority))
        assert "HTTP 401" in cli.fails("run", url)
        with_login = url.replace("//", f"//me:{requests.utils.quote(PASSWORD, safe='')}@")
        assert "no documents" in cli.fails("train", with_login)
        docs.add(records())
        trained = cli("train", with_login)
        monkeypatch.setenv("SYNOTAG_SOLR_USER", "me")
        monkeypatch.setenv("SYNOTAG_SOLR_PASSWORD", PASSWORD)
        before, ran = docs.users_fields(), cli("run", url)

        assert (trained.returncode, ran.returncode) == (0, 0)
        assert docs.count("related_terms_ss:*") == 200
        assert docs.users_fields() == before
        manifests = (file.read_text() for file in Path("synotag-model").rglob("*.json"))
        assert "hunter2" not in "".join([trained.stderr, ran.stdout, ran.stderr, *manifests])
        assert "solr create -c new" in cli.fails(
            "index", url, "--solr", url.replace("docs", "new"), "--create", "--model", "none"
        )
    finally:
        PrivateSolr(home).stop()
