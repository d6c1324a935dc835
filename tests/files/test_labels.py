"""From a TextGrid on disk to its vowels."""

import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from rtfront import InputError
from rtfront.edges.labels.alphabets import TRIGRAPHS, read_phone
from rtfront.edges.labels.labelled_phones import find_phones
from rtfront.edges.labels.textgrids import read_textgrid
from rtfront.edges.labels.tiers import phone_tiers
from rtfront.edges.labels.vowel_labels import VowelLabels, choose_alphabet, vowels_among
from tests.files.helpers import in_a_row, write_textgrid


def read_vowels(path, names=()):
    grid = read_textgrid(path)
    tiers = phone_tiers(grid, names)
    labels = {label for tier in tiers for label in tier.phones.labels}
    settled = VowelLabels.given(None, None).settled({"a": labels}, all_vowels=True)
    return find_phones(tiers, settled.vowels(labels, grid))


def known_vowels(labels):
    return vowels_among(labels, choose_alphabet({"a": labels}))


@pytest.fixture
def vowels_of(tmp_path):
    def find(tiers, names=()):
        return read_vowels(write_textgrid(tmp_path / "a.TextGrid", tiers, 2), names)

    return find


@pytest.mark.parametrize(
    ("vowels", "others"),
    [
        ("IY1 AH0 ER2 OY1", "Y W HH NG R sil sp spn {NS}"),
        ("iy ax-h axr ux aa", "y w el eng epi pau h# q"),
        ("AH0_B IY1_E", "Y_B SIL"),
        ("ehn ahn iy own", "y tq nx en VOCNOISE {B_TRANS} <EXCLUDE-name>"),
        ("uw", "y"),
        ("iː ɑ̃ é ø̞ ˈɛ aɪ a͡ʊ aɪ̯ aj ow ɔj ɚ ə˞ a˧˥ a55 ɯ̥ a:", "j w ɹ i̯ ç n̩ tʃ ʔ kʷ ː ˈ spn"),
        ("y yː a ø", "ɥ ʁ"),
        ("y", "t"),
        ("ı a", "k z"),
        ("a1 e0 i1 o0 u1 ɛ1", "k"),
        ("", "ŋ̩"),
        ("o~ u e~", "b Z R v"),
        ("y 9~ A", "H J N"),
        ("Q V i:", "h d"),
        (r"M }: 1 8 @\ 7", r"M\ 4 5 r\ t_h n= i_^ <p:>"),
        ("@ { 2 6 9 3` @U aI", "T D tS"),
        ("a:6 OY 2: @ Y", "? C pf"),
        ("v3 ong1 en2 i1", "n zh r y"),
        ("i1", "y"),
        ("uang4 iii3 er2 ve4 ü3 iao5", "x q sh w"),
        ("@0 &1 W1 )1 |0 /1 B1 X0 a1", "+ = J N S x"),
        ("$ # 5 4 @ {", "_ J T"),
        ("yi1 wo3 yuan2 a4", "zh m"),
        (r'\ay \o" \a~ e\:f', r"\sh \b^ t\^h"),
        ("a o U", "y ky sh N cl pau"),
    ],
)
def test_vowels_are_told_from_other_labels(vowels, others):
    assert known_vowels([*vowels.split(), *others.split()]) == set(vowels.split())


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["y ow"], "both arpabet and ipa.*'y'"),
        (["Q I C"], "both sampa and sampa-de.*'Q'"),
        (["HH IY1 AA1 DH", "ʃ ɛ"], "Most labels are arpabet, but 1 has vowels in ipa"),
    ],
)
def test_alphabets_that_disagree_stop_the_run(files, message):
    with pytest.raises(InputError, match=f"{message}.*--alphabet"):
        choose_alphabet({str(n): labels.split() for n, labels in enumerate(files)})


def test_other_files_settle_one_that_is_in_doubt():
    assert choose_alphabet({"yo": ["y", "ow"], "he": ["hh", "iy"]}) == "arpabet"


def test_listed_vowels_may_leave_out_stress_but_sampa_keeps_its_case():
    arpabet = VowelLabels(("iy", "AA1"), "arpabet")
    assert arpabet.asked_for(["IY1", "IY0", "AA1", "AA0"]) == {"IY1", "IY0", "AA1"}
    assert VowelLabels(("E",), "sampa").asked_for(["E", "e", '"E']) == {"E", '"E'}


def test_composed_and_decomposed_accents_are_one_vowel(vowels_of):
    assert {v.label for v in vowels_of([("phones", in_a_row("\u1ebd", "e\u0303"))])} == {"\u1ebd"}


@pytest.mark.parametrize(
    ("phones", "words", "speaker"),
    [
        ("Bob-phones", "Bob-words", "Bob"),
        ("phones@Bob", "words@Bob", "Bob"),
        ("Bob_Phone", "Bob_Word", "Bob"),
        ("phones (Bob)", "words (Bob)", "Bob"),
        ("phones2", "words2", "2"),
    ],
)
def test_a_second_speaker_is_found_however_the_tier_is_named(vowels_of, phones, words, speaker):
    tiers = [
        ("Ann - phones", in_a_row("i")),
        (words, in_a_row("", "ah")),
        (phones, in_a_row("", "a")),
    ]
    assert [(v.speaker, v.word) for v in vowels_of(tiers)] == [("Ann", ""), (speaker, "ah")]


@pytest.mark.parametrize(("name", "start"), [("phones-old", []), ("Bob", [""] * 4)])
def test_another_tier_of_phones_is_neither_doubled_nor_lost(vowels_of, name, start):
    with pytest.raises(InputError, match="--tier"):
        vowels_of([("phones", in_a_row(*"taki")), (name, in_a_row(*start, *"taku"))])


@pytest.mark.parametrize("form", ["text file", "short text file", "chronological text file"])
def test_all_that_praat_writes_as_text_is_read(tmp_path, form):
    tiers = [("TextTier", in_a_row("IntervalTier")), ("x", None), ("phones", in_a_row("", "é"))]
    path = write_textgrid(tmp_path / "a.TextGrid", tiers, 0.4, start=-5e-05)
    expected = read_textgrid(path)
    call(parselmouth.read(str(path)), f"Save as {form}", str(path))
    assert read_textgrid(path) == expected and expected.start == -5e-05
    path.write_text(path.read_text("utf-16"), "latin-1")
    assert read_textgrid(path) == expected


def test_other_forms_are_named_with_their_cure(tmp_path):
    path = write_textgrid(tmp_path / "a.TextGrid", [("phones", in_a_row("a"))], 0.2)
    call(parselmouth.read(str(path)), "Save as binary file", str(path))
    with pytest.raises(InputError, match=r"binary.*Save as text file"):
        read_textgrid(path)
    path.write_text('<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR="">')
    with pytest.raises(InputError, match=r"ELAN.*Export"):
        read_textgrid(path)


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_way_of_saving_reads_alike(tmp_path, short, encoding, mark, newline):
    words = [(0, 0.6, 'say "é"')]
    tiers = [("tones", None), ("words", words), ("phones", in_a_row("s", "ɛː", "ɪ"))]
    path = write_textgrid(tmp_path / "a.TextGrid", tiers, 0.6, short=short)
    text = mark + path.read_text("utf-16").rstrip()
    path.write_text(text, encoding, newline=newline)
    assert read_vowels(path) == [
        (0.2, 0.4, "ɛː", "", 'say "é"', "s", "ɪ", False),
        (0.4, 0.6, "ɪ", "", 'say "é"', "ɛː", "", False),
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
    assert [v.label for v in read_vowels(path)] == ["a", "i"]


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
        ([("phones", in_a_row("vow1", "cons"))], (), r"'cons', 'vow1'.*--vowels"),
        ([("phones", in_a_row("a")), ("tones", None)], ["tone"], r"'tones' \(points\)"),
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
    typed = [f"\\{pair}" for pair in TRIGRAPHS]
    typed += [r"a\:f", r"\'1\ef", r"a\ic", r"\ct\~^", r"i\nv", r"a\li\hs\nv", r"\ng", r"n\|v"]
    typed += [r'\o"', r"\a~", r"\e'", r"\u:", r"\a;", r"\n~", r"\s<"]
    path = write_textgrid(tmp_path / "a.TextGrid", [("x", in_a_row(*typed))], 30)
    grid = parselmouth.read(str(path))
    call(grid, "Convert to Unicode")
    drawn = {t: call(grid, "Get label of interval", 1, n) for n, t in enumerate(typed, 1)}
    assert all(drawn[f"\\{pair}"] == letter for pair, letter in TRIGRAPHS.items())
    assert {drawn[label] for label in known_vowels(typed)} == known_vowels(drawn.values())


def test_letters_that_only_look_like_ipa_are_vowels():
    assert len(known_vowels(["\u01dd", "\u04d9", "\u03b5ː", "\u03b1", "β"])) == 4


@pytest.mark.parametrize(
    ("alphabet", "labels", "ipa"),
    [
        ("sampa", r"t t_h t_s ts\_h s` t: t_} t_d", "t tʰ ts tɕʰ ʂ tː t̚ t"),
        ("pinyin", "b p d t g k", "p pʰ t tʰ k kʰ"),
        ("romaji", "k ky ry y", "k kʲ ɾʲ j"),
    ],
)
def test_consonants_that_contrast_keep_their_difference_in_the_ipa(alphabet, labels, ipa):
    assert [read_phone(label, alphabet).consonant for label in labels.split()] == ipa.split()


def test_no_vowel_is_measured_twice(vowels_of):
    tiers = [("phones", in_a_row("ɐ")), ("phonemes", in_a_row("a"))]
    with pytest.raises(InputError, match="--tier"):
        vowels_of(tiers)
    assert [(v.speaker, v.label) for v in vowels_of([tiers[0], ("phonemes", [])])] == [("", "ɐ")]


def test_tiers_that_were_named_are_different_speakers(vowels_of):
    tiers = [("Ann", in_a_row("a")), ("Bob", in_a_row("", "i"))]
    assert [v.speaker for v in vowels_of(tiers, ["Ann", "Bob"])] == ["a Ann", "a Bob"]


def test_tiers_that_only_sound_like_phones_are_not_speakers(vowels_of):
    tiers = [("ORT-MAU", [(0, 0.4, "oh")]), ("KAN-MAU", [(0, 0.4, "@U")])]
    tiers += [("MAU", in_a_row("?", "@U")), ("phone notes", in_a_row("creaky"))]
    assert [(v.speaker, v.word, v.label) for v in vowels_of(tiers)] == [("", "oh", "@U")]


@given(st.lists(st.text('"![]=\n 1.-eé\\', max_size=8), min_size=1, max_size=5), st.booleans())
def test_any_label_that_praat_writes_comes_back(tmp_path_factory, labels, short):
    path = tmp_path_factory.getbasetemp() / "any.TextGrid"
    write_textgrid(path, [("x", in_a_row(*labels))], len(labels) / 5, short=short)
    (tier,) = read_textgrid(path).tiers
    assert [interval.label for interval in tier.intervals] == [label.strip() for label in labels]
