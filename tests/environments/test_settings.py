import ssl
import subprocess

import pytest
from toy_world import Index, stored

from tfrepro.environments import settings
from tfrepro.storage import write_atomically


@pytest.fixture(autouse=True)
def unconfigured(monkeypatch, tmp_path):
    for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL", "PIP_CONFIG_FILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


def test_the_users_index_is_found_wherever_it_is_set(monkeypatch, tmp_path):
    for tool in ("pip", "uv"):
        (tmp_path / tool).mkdir()
    (tmp_path / "pip" / "pip.conf").write_text("[global]\nindex-url = https://pip.example/%41\n")
    assert settings.index_url() == "https://pip.example/%41"
    (tmp_path / "uv" / "uv.toml").write_text(
        '[[index]]\nurl = "https://uv.example"\ndefault = true'
    )
    assert settings.index_url() == "https://uv.example"
    monkeypatch.setenv("PIP_INDEX_URL", "https://env.example")
    assert settings.index_url() == "https://env.example"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pip/pip.conf", "[global]\nindex_url = https://own.example"),
        ("uv/uv.toml", '[pip]\nindex-url = "https://own.example"'),
    ],
)
def test_each_spelling_of_the_index_counts(tmp_path, file, text):
    write_atomically(tmp_path / file, text)
    assert settings.index_url() == "https://own.example"


def test_extra_indexes_and_named_logins(monkeypatch, tmp_path):
    write_atomically(tmp_path / "pip/pip.conf", "[global]\nextra-index-url =\n https://a\n /gone")
    write_atomically(tmp_path / "uv/uv.toml", '[[index]]\nname = "our-own"\nurl = "https://b"')
    monkeypatch.setenv("UV_INDEX_OUR_OWN_USERNAME", "me")
    monkeypatch.setenv("UV_INDEX_OUR_OWN_PASSWORD", "p/w")
    assert settings.extra_index_urls() == ["https://me:p%2Fw@b", "https://a"]


def test_conda_gets_pips_certificates_and_its_failure_is_status_3(world, tmp_path):
    """The channel is this test's own, and its certificate is known only through PIP_CERT."""
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate),
            *("-addext", "basicConstraints=critical,CA:FALSE"),
        ],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    channel = Index(context)
    (world.cache / "pythons").unlink()
    variables = {"TFREPRO_CONDA_CHANNEL": f"https://127.0.0.1:{channel.server_port}/t/s3cr3t/c"}
    variables |= {"PIP_CERT": str(certificate), "SSL_CERT_FILE": "", "SSL_CERT_DIR": ""}
    try:
        outputs = [world.run("env", "build", "2.1", status=3, **variables) for _ in range(5)]
    finally:
        channel.stop()
    assert channel.asked
    assert not any("s3cr3t" in output for output in outputs)
    assert not [path for path, data in stored(world.cache) if b"s3cr3t" in data]
