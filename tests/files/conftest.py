import sys
from types import SimpleNamespace

import pytest
import soundfile

from rtfront.cli import main


@pytest.fixture
def cli(monkeypatch, capfd, tmp_path):
    """Runs the command line in this process, which saves a start-up, inside `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", ["rtfront", name, "--jobs=1", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run


@pytest.fixture
def corpus(speech, tmp_path):
    """A folder of different recordings, with names that try to collide."""
    names = ["ann/take 1.wav", "ann/take 1.flac", "bob/take 1.WAV", "zoë.v2.wav"]
    for n, name in enumerate(names):
        path = tmp_path / "corpus" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, speech[n * 16000 : (n + 2) * 16000], 16000)
    (tmp_path / "corpus/ann/._take 1.wav").write_bytes(b"\0\5\26\7")
    (tmp_path / "corpus/notes.txt").write_text("not sound")
    return tmp_path / "corpus"
