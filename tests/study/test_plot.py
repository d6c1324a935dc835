from itertools import combinations
from pathlib import Path

import numpy as np
import pandas
import pytest

import rtfront


def drawn(axes, kind):
    return [artist for artist in axes.get_children() if artist.get_gid() == kind]


def test_each_speaker_has_a_panel_in_which_only_the_diphthong_is_a_path(study):
    table, figure = pandas.read_csv("vowels.csv"), rtfront.plot_vowels("vowels.csv")
    assert [axes.get_title("left") for axes in figure.axes] == ["ann", "bob"]
    for axes, (_, rows) in zip(figure.axes, table.groupby("speaker"), strict=True):
        (path,) = drawn(axes, "path")
        means = rows[rows.vowel == "ai"].groupby("point")[["f2", "f1"]].mean()
        assert np.allclose(path.get_xydata(), means)
        assert len(drawn(axes, "ellipse")) == 3
        assert axes.xaxis_inverted() and axes.yaxis_inverted()


def test_labels_never_collide_and_stay_text():
    rng = np.random.default_rng(0)
    labels = [f"$v{n}^$" for n in range(25)]
    rows = [{"vowel": v, "f1": rng.normal(500, 3), "f2": rng.normal(1500, 9)} for v in labels]
    (axes,) = rtfront.plot_vowels([*rows, {"vowel": "i", "f1": 280, "f2": 2400}]).axes
    assert {text.get_text() for text in axes.texts} == {*labels, "i"}
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_choosing_vowels_does_not_change_their_normalized_places(study):
    def place(**options):
        (axes,) = rtfront.plot_vowels("vowels.csv", scale="nearey", pool=True, **options).axes
        assert axes.get_xlabel() == "F2 (Nearey ratio)"
        return next(tuple(text.xy) for text in axes.texts if text.get_text() == "u")

    assert place(vowels="u") == place()
    with pytest.raises(rtfront.InputError, match=r"no speaker 'Ann'\. Choose among 'ann', 'bob'"):
        place(speakers=["Ann"])


def test_the_command_saves_a_figure(cli):
    assert cli("plot", "vowels.csv", "-o", "chart.pdf", "--speakers", "ann").status == 0
    assert Path("chart.pdf").read_bytes().startswith(b"%PDF")
    assert "ends in .png, .pdf or .svg" in cli("plot", "vowels.csv", "-o", "chart.doc").err


def test_a_table_with_nothing_measured_says_so():
    (axes,) = rtfront.plot_vowels([{"vowel": "a", "f1": None, "f2": None}]).axes
    assert axes.get_title("left") == "Nothing was measured"


@pytest.mark.parametrize(
    ("label", "rise", "kind"),
    [
        *[(label, 400, "ellipse") for label in ("ɔ", "uː", "UH1")],  # as between two consonants
        *[(label, 100, "path") for label in ("ɛɐ", "AY1", "ow")],
        ("ɔ", 900, "path"),
        ("GOAT", 400, "path"),
        ("GOAT", 100, "ellipse"),
    ],
)
def test_a_diphthong_is_a_path_and_a_monophthong_only_if_it_moves_far(label, rise, kind):
    rows = [
        {"vowel": label, "point": point, "f1": 500 + n, "f2": 1200 + n % 2 + rise * share}
        for n in range(5)
        for point, share in ((20, 0), (50, 0.5), (80, 1))
    ]
    assert len(drawn(rtfront.plot_vowels(rows).axes[0], kind)) == 1


def test_the_latest_normalization_is_drawn_without_rows_that_were_emptied(study):
    rows = rtfront.normalize(rtfront.normalize("vowels.csv", "lobanov"), "nearey")
    rows = [row | {"f1": None} if row["vowel"] == "u" else row for row in rows]
    (axes,) = rtfront.plot_vowels(rows, pool=True).axes
    assert axes.get_xlabel() == "F2 (Nearey ratio)"
    assert {text.get_text() for text in axes.texts} == {"i", "a", "ai"}


@pytest.mark.parametrize("method", ["lobanov", "nearey", "bark"])
@pytest.mark.parametrize("vowels", [["i", "a", "u", "ai"], ["i", "a", "u"]])
def test_an_edit_shows_on_the_scale_that_the_table_has(study, method, vowels):
    table = pandas.DataFrame(rtfront.normalize("vowels.csv", method))
    table = table[(table.speaker == "ann") & table.vowel.isin(vowels)].copy()
    slope, level = np.polyfit(table.f2, table[f"f2_{method}"], 1)
    table.loc[table.vowel == "u", "f2"] = 1700.0
    if method == "bark" or "ai" in vowels:
        expected = next(r for r in rtfront.normalize(table, method) if r["vowel"] == "u")
    else:  # its scale came from a vowel that it no longer has
        expected = {f"f2_{method}": level + slope * 1700}
    (axes,) = rtfront.plot_vowels(table, vowels="u").axes
    assert axes.collections[0].get_offsets()[0, 0] == pytest.approx(expected[f"f2_{method}"])
