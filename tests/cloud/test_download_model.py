import datetime
import ipaddress
import json
import ssl
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pagepith import Extractor
from pagepith.cli.main import main
from tests.cloud.harness import bundle_named


def certificate_and_key():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=loopback")
    period = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *period).add_extension(address, False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem) + private


@pytest.fixture
def https(tmp_path, monkeypatch):
    """Serves tmp_path."""
    (tmp_path / "tls.pem").write_bytes(certificate_and_key())
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "tls.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "tls.pem")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def download(source, output, *flags):
    return main(["download-model", str(source), "--output", str(output), *flags])


def test_from_a_folder_of_bundles(tmp_path, capsys):
    for version in ("general", "news"):
        bundle_named(tmp_path / "all", version)
    assert main(["download-model", str(tmp_path / "all"), "--list"]) == 0
    listed = {line.split()[0]: line.split()[-1] for line in capsys.readouterr().out.splitlines()}
    assert list(listed) == ["general", "news"]
    assert download(tmp_path / "all", tmp_path / "out") == 1
    assert (
        download(tmp_path / "all", tmp_path / "out", "--model-version", "news", "--sha256", listed["general"])
        == 1
    )
    assert (
        download(tmp_path / "all", tmp_path / "out", "--model-version", "news", "--sha256", listed["news"])
        == 0
    )
    assert Extractor(tmp_path / "out").model_version == "news"
    assert download(tmp_path / "all" / "general", tmp_path / "out") == 1


def test_over_https_only(tmp_path, https, capsys):
    bundle_named(tmp_path, "news")
    assert download(f"{https}/news/", tmp_path / "out") == 0
    assert Extractor(tmp_path / "out").model_version == "news"
    assert download(f"{https}/absent", tmp_path / "none") == 1
    assert download(https.replace("https", "http") + "/news", tmp_path / "none") == 1
    assert "not an https:// address" in capsys.readouterr().err


def test_a_damaged_bundle_leaves_nothing_behind(tmp_path, capsys):
    bundle = bundle_named(tmp_path, "news")
    (bundle / "quality.onnx").write_bytes(b"damaged")
    assert download(bundle, tmp_path / "out") == 1
    (bundle / "manifest.json").write_text(json.dumps({"model_version": "x", "files": {"../escape": ""}}))
    assert download(bundle, tmp_path / "out") == 1
    errors = capsys.readouterr().err
    assert "quality.onnx" in errors and "not a plain file name" in errors
    assert [path.name for path in tmp_path.iterdir()] == ["news"]
