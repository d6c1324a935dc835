from pathlib import Path

import numpy as np
import pytest
import soundfile
from matplotlib.figure import Figure

from tests.files.helpers import json_rows, write_pair


@pytest.fixture
def drawn(monkeypatch):
    """The figures that get saved."""
    figures, save = [], Figure.savefig

    def keep(figure, *arguments, **keywords):
        figures.append(figure)
        save(figure, *arguments, **keywords)

    monkeypatch.setattr(Figure, "savefig", keep)
    return figures


def test_a_recording_is_drawn_with_its_formants(cli, speech, drawn):
    soundfile.write("$x^$.wav", speech[:48000], 16000)
    rows = json_rows(cli("analyze", "$x^$.wav", "--plot", "a.png").out)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    (axes,) = drawn[0].axes
    (dots,) = (c for c in axes.collections if c.get_label() == "F2")
    assert np.allclose(dots.get_offsets(), [(row["time"], row["f2"]) for row in rows])


def test_a_corpus_is_drawn_as_a_vowel_chart(cli, corpus, drawn):
    rows = json_rows(cli("analyze", corpus, "--plot", "a.svg").out)
    (axes,) = drawn[0].axes
    assert axes.xaxis_inverted() and axes.yaxis_inverted()
    assert np.allclose(axes.collections[0].get_offsets(), [(r["f2"], r["f1"]) for r in rows])


def test_labelled_phones_are_named_at_their_means(cli, drawn):
    write_pair(Path("a.wav"), ["IY1", "AA1", "IY0"])
    rows = json_rows(cli("measure", "a.wav", "--plot", "a.pdf").out)
    places = {text.get_text(): tuple(text.xy) for text in drawn[0].axes[0].texts}
    assert places.keys() == {"IY", "AA"}
    assert places["AA"] == pytest.approx((rows[1]["f2"], rows[1]["f1"]))


def test_consonants_are_named_under_the_spectrogram(cli, speech, drawn):
    soundfile.write("a.wav", speech[:48000], 16000)
    rows = json_rows(cli("analyze", "a.wav", "--consonants", "--plot", "a.png").out)
    expected = [(row["kind"], row["time"]) for row in rows if row["kind"] != "V"]
    named = [(text.get_text(), text.xy[0]) for text in drawn[0].axes[0].texts]
    assert expected and sorted(named) == sorted(expected)
