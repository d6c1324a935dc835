"""From a TextGrid on disk to its vowels."""

import parselmouth
import pytest
from parselmouth.praat import call

from rtfront import InputError
from rtfront.edges.labels.labelled_vowels import find_vowels
from rtfront.edges.labels.textgrids import read_textgrid
from rtfront.edges.labels.vowel_labels import _TRIGRAPHS, known_vowels, listed_vowels
from tests.files.helpers import in_a_row, write_textgrid


@pytest.fixture
def vowels_of(tmp_path):
    def find(tiers, names=(), wanted=()):
        path = write_textgrid(tmp_path / "a.TextGrid", tiers, 2)
        return find_vowels(read_textgrid(path), names, wanted)[0]

    return find


@pytest.mark.parametrize(
    ("vowels", "others"),
    [
        ("IY1 AH0 ER2 OY1", "Y W HH NG R sil sp spn {NS}"),
        ("iy ax-h axr ux aa", "y w el eng epi pau h# q"),
        ("AH0_B IY1_E", "Y_B SIL"),
        ("iː ɑ̃ é ø̞ ˈɛ aɪ a͡ʊ aɪ̯ aj ow ɔj ɚ ə˞ a˧˥ a55 ɯ̥ a:", "j w ɹ i̯ ç n̩ tʃ ʔ kʷ ː ˈ spn"),
        ("y yː a ø", "ɥ ʁ"),
    ],
)
def test_vowels_are_told_from_other_labels(vowels, others):
    assert known_vowels([*vowels.split(), *others.split()]) == set(vowels.split())


def test_listed_vowels_may_leave_out_stress_but_sampa_keeps_its_case():
    labels = ["IY1", "IY0", "AA1", "AA0", "E", "e", "e\u0301"]
    assert listed_vowels(labels, ["iy", "AA1", "E", "é"]) == {"IY1", "IY0", "AA1", "E", "e\u0301"}


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_way_of_saving_reads_alike(tmp_path, short, encoding, newline):
    words = [(0, 0.6, 'say "é"')]
    tiers = [("tones", None), ("words", words), ("phones", in_a_row("s", "ɛː", "ɪ"))]
    path = write_textgrid(tmp_path / "a.TextGrid", tiers, 0.6, short=short)
    text = "\ufeff" * ("16" in encoding) + path.read_text("utf-16").rstrip()
    path.write_text(text, encoding, newline=newline)
    assert find_vowels(read_textgrid(path), (), ())[0] == [
        (0.2, 0.4, "ɛː", "", 'say "é"', "s", "ɪ"),
        (0.4, 0.6, "ɪ", "", 'say "é"', "ɛː", ""),
    ]


@pytest.mark.parametrize("short", [False, True])
def test_a_textgrid_cut_anywhere_is_refused(tmp_path, short):
    tiers = [("words", in_a_row("to", "be")), ("phones", in_a_row("UW1", "IY1"))]
    path = write_textgrid(tmp_path / "a.TextGrid", tiers, 0.4, short=short)
    whole = path.read_bytes().rstrip()
    for length in range(0, len(whole), 3):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"a\.TextGrid"):
            read_textgrid(path)


def test_an_interval_of_no_length_is_passed_over(tmp_path):
    path = write_textgrid(tmp_path / "a.TextGrid", [("phones", in_a_row("a", "e", "i"))], 0.6)
    path.write_text(path.read_text().replace("0.4", "0.2"))
    assert [v.label for v in find_vowels(read_textgrid(path), (), ())[0]] == ["a", "i"]


def test_each_speaker_has_words_of_their_own(vowels_of):
    tiers = [
        ("Ann - B - words", [(0, 0.4, "he")]),
        ("Ann - B - phones", in_a_row("HH", "IY1")),
        ("Bob - words", [(0.1, 0.5, "odd")]),
        ("Bob - phones", [(0.1, 0.3, "AA1"), (0.3, 0.5, "D")]),
    ]
    assert [(v.speaker, v.word, v.previous, v.label, v.next) for v in vowels_of(tiers)] == [
        ("Bob", "odd", "", "AA1", "D"),
        ("Ann - B", "he", "HH", "IY1", ""),
    ]
    assert [v.label for v in vowels_of(tiers, ["Bob - phones"])] == ["AA1"]
    assert len(vowels_of(tiers, ["phones"])) == 2


def test_tiers_of_one_name_are_different_speakers(vowels_of):
    tiers = [(name, in_a_row(label)) for name, label in [("word", "ah"), ("phone", "AA1")]]
    tiers += [(name, in_a_row(label)) for name, label in [("word", "oh"), ("phone", "OW1")]]
    assert [(v.speaker, v.word) for v in vowels_of(tiers)] == [("a 1", "ah"), ("a 2", "oh")]


def test_a_tier_of_any_name_is_known_by_its_labels(vowels_of):
    tiers = [("Wort", in_a_row("a", "tall", "tree")), ("Laut", in_a_row("t", "ɔː", "l"))]
    assert [v.label for v in vowels_of(tiers)] == ["ɔː"]


@pytest.mark.parametrize(
    ("tiers", "names", "message"),
    [
        ([("x", in_a_row("a")), ("y", in_a_row("e"))], (), r"--tier.*'x' \('a'\); 'y' \('e'\)"),
        ([("phones", in_a_row("V1", "C"))], (), r"--vowels.*'C', 'V1'"),
        ([("MAU", in_a_row("i:", "@"))], (), r"SAMPA.*--vowels"),
        ([("phones", in_a_row("a")), ("tones", None)], ["tones"], r"'tones' \(points\)"),
    ],
)
def test_where_it_cannot_tell_it_says_what_it_saw(vowels_of, tiers, names, message):
    with pytest.raises(InputError, match=message):
        vowels_of(tiers, names)


def test_a_silent_recording_has_no_vowels_and_no_error(vowels_of):
    assert vowels_of([("phones", in_a_row("sil", "spn"))]) == []


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize(
    "intervals",
    [[(-0.1, 0.2, "a")], [(-0.3, -0.1, "a")], [(5e-05, 0.2, "a")], [(0, 0.2, 'item [2] = "3" !')]],
)
def test_times_and_texts_are_read_as_praat_wrote_them(tmp_path, intervals, short):
    start = min(intervals[0][0], 0)
    path = write_textgrid(tmp_path / "a.TextGrid", [("x", intervals)], 1, start=start, short=short)
    assert [i for i in read_textgrid(path).tiers[0].intervals if i.label] == intervals


def test_praats_trigraphs_are_the_vowels_that_praat_draws(tmp_path):
    typed = [f"\\{pair}" for pair in _TRIGRAPHS]
    typed += [r"a\:f", r"\'1\ef", r"a\ic", r"\ct\~^", r"i\nv", r"a\li\hs\nv", r"\ng", r"n\|v"]
    path = write_textgrid(tmp_path / "a.TextGrid", [("x", in_a_row(*typed))], 20)
    grid = parselmouth.read(str(path))
    call(grid, "Convert to Unicode")
    drawn = {t: call(grid, "Get label of interval", 1, n) for n, t in enumerate(typed, 1)}
    assert all(drawn[f"\\{pair}"] == letter for pair, letter in _TRIGRAPHS.items())
    assert {drawn[label] for label in known_vowels(typed)} == known_vowels(drawn.values())


def test_letters_that_only_look_like_ipa_are_vowels():
    assert len(known_vowels(["\u01dd", "\u04d9", "\u03b5ː", "\u03b1", "β"])) == 4


@pytest.mark.parametrize("label", ["9", "6", "a:6", "3`"])
def test_sampa_is_noticed_without_a_schwa(vowels_of, label):
    with pytest.raises(InputError, match="SAMPA"):
        vowels_of([("MAU", in_a_row("I", label))])


def test_no_vowel_is_measured_twice(vowels_of):
    tiers = [("phones", in_a_row("ɐ")), ("phonemes", in_a_row("a"))]
    with pytest.raises(InputError, match="--tier"):
        vowels_of(tiers)
    assert [(v.speaker, v.label) for v in vowels_of([tiers[0], ("phonemes", [])])] == [("", "ɐ")]


def test_tiers_that_were_named_are_different_speakers(vowels_of):
    tiers = [("Ann", in_a_row("a")), ("Bob", in_a_row("", "i"))]
    assert [v.speaker for v in vowels_of(tiers, ["Ann", "Bob"])] == ["a Ann", "a Bob"]
