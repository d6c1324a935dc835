import os
import stat
from contextlib import closing

import pytest

from rtfront import Subscriber, WireError
from rtfront.edges.wire.keys import generate
from tests.wire.helpers import (
    ANY_PORT,
    PATIENCE,
    Publisher,
    assert_one_line_error,
    landmark,
    rtfront,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def encrypted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("server", "listed", "unlisted"):
        generate(tmp_path / name)
    with Publisher(ANY_PORT, key="server.key_secret", allow=["listed.key"]) as publisher:
        yield publisher


def test_a_listed_client_and_a_local_display_get_in(encrypted):
    with (
        Subscriber(encrypted.endpoint, key="listed.key_secret", server_key="server.key") as client,
        closing(encrypted.tap(topics=["vowel"])) as display,
    ):
        assert encrypted.await_subscribers(1, PATIENCE)
        encrypted.publish(landmark())
        assert client.receive(PATIENCE).event == next(display.messages()).event == landmark()


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"key": "unlisted.key_secret", "server_key": "server.key"},
        {"key": "listed.key_secret", "server_key": "unlisted.key"},
    ],
    ids=["no key", "unlisted key", "wrong server key"],
)
def test_others_are_kept_out_and_told_why(encrypted, keys):
    def fail(notice):
        if notice.kind == "handshake":
            raise WireError(notice.text)

    with Subscriber(encrypted.endpoint, on_notice=fail, **keys) as client:
        with pytest.raises(WireError, match="allows yours"):
            client.receive(PATIENCE)
        assert not encrypted.await_subscribers(1, 0)


def test_mistakes_with_key_files(encrypted, tmp_path):
    (tmp_path / "junk").write_text('curve\n    public-key = "short"\n')
    for key, allow, complaint in [
        ("server.key_secret", [], "both"),
        ("server.key", ["listed.key"], "only a public key"),
        ("server.key_secret", ["junk"], "not a key"),
        ("absent", ["listed.key"], "Can't read"),
    ]:
        with pytest.raises(WireError, match=complaint):
            Publisher(ANY_PORT, key=key, allow=allow)


@posix_only
def test_a_secret_key_that_others_can_read_is_refused(encrypted):
    os.chmod("listed.key_secret", 0o644)
    with pytest.raises(WireError, match="chmod 600"):
        Subscriber(encrypted.endpoint, key="listed.key_secret", server_key="server.key")


@posix_only
def test_keygen_writes_private_files_and_replaces_none(tmp_path):
    assert rtfront("keygen", "lab.one", cwd=tmp_path, umask=0).returncode == 0
    keys = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert {path.name for path in keys} == {"lab.one.key", "lab.one.key_secret"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in keys} == {0o600}
    assert_one_line_error(rtfront("keygen", "lab.one", cwd=tmp_path), "exists")
    assert {path: path.read_bytes() for path in keys} == keys
    assert_one_line_error(rtfront("keygen", "absent/lab", cwd=tmp_path), "no folder absent")
