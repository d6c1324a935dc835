"""From text to pronunciations."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtfront
from rtfront.analysis.phones.spelling import spelled
from rtfront.analysis.phones.table import PHONES
from rtfront.analysis.words.script import read_script
from rtfront.analysis.words.text import tokens
from rtfront.edges.pronouncing import espeak
from rtfront.edges.pronouncing.pronounce import open_dictionary

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="no espeak-ng")


def ways(text, **options):
    return [way.replace(" |", "") for way in rtfront.pronounce([text], **options)[text]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"Well," she said... don’t!', "Well she said don’t"),
        ("so—then -- a well-known U.S. team", "so then a well-known U.S. team"),
        ("[laughs] yes <i>no</i> {NS} [door slams]", "yes no"),
        ("$3.50, 1,200 or 20% & more;less", "$3.50 1,200 or 20% & more less"),
        ("- ♪ … ¿Qué? «oui» 你好，世界。", "Qué oui 你好 世界"),
        ("°so quiet° at 5° #00:01:03-4# if 3 < 5 or 7 > 2", "so quiet at 5° if 3 5 or 7 2"),
        ("नमस्ते।", "नमस्ते"),
    ],
)
def test_words_lose_punctuation_and_notes(text, words):
    assert [token.text for token in tokens(text)] == words.split()


def test_asides_labels_and_broken_words_may_not_have_been_said():
    found = tokens("Ann Lee: I th- think (laughs) so")
    assert [token.text for token in found if token.optional] == ["Ann", "Lee", "th", "laughs"]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1984", "nineteen eighty four"),
        ("2005", "two thousand and five"),
        ("1905", "nineteen oh five"),
        ("1,200", "one thousand two hundred"),
        ("100", "a hundred"),
        ("21st", "twenty first"),
        ("1990s", "nineteen nineties"),
        ("$3.50", "three dollars and fifty cents"),
        ("3.14", "three point one four"),
        ("10:05", "ten oh five"),
        ("007", "oh oh seven"),
        ("20%", "twenty percent"),
        ("1990-1995", "nineteen ninety to nineteen ninety five"),
        ("5km", "five kilometers"),
        ("5€", "five euros"),
        ("$5 million", "five million"),
        ("½", "a half"),
        ("VIII", "the eighth"),
        ("ye:ah", "yeah"),
        ("can`t", "can't"),
        ("B12", "b twelve"),
        ("NSFW", "n s f w"),
        ("US", "u s"),
        ("naïve", "naive"),
    ],
)
def test_a_written_word_can_be_said_as_people_say_it(written, said):
    assert set(ways(written)) & set(ways(said))


def test_a_long_phrase_keeps_each_words_other_pronunciations():
    firsts = {way.split()[1] for way in ways("read the news to the people on the bus")}
    assert firsts == {"EH1", "IY1"}


def test_an_unknown_word_is_guessed_and_says_so():
    known, new, owned = read_script("snow snowboy snowboy's", open_dictionary())
    assert (known.guessed, new.guessed, owned.guessed) == (False, True, True)
    assert [phone.label for phone in owned.variants[0]] == ["S", "N", "OW1", "B", "OY2", "Z"]


@given(st.text("abcxyzAQ019 '-.,:$%é\n(", max_size=30))
def test_any_latin_text_has_phones_for_each_word(text):
    if tokens(text):
        script = read_script(text, open_dictionary())
        assert [word.text for word in script] == [token.text for token in tokens(text)]
        assert all(word.variants and all(word.variants) for word in script)


@pytest.mark.parametrize(
    ("pronunciation", "phones"),
    [
        ("DH AH0 | K AH1 P", "ð ə k ʌ p"),
        ("jh aa r v ih s", "dʒ ɑ ɹ v ɪ s"),
        ("b ɔ̃ ʒ u ʁ", "b ɔ̃ ʒ u ʁ"),
        ("/ˈt͡ʃaɪ.nə/", "tʃ aɪ n ə"),
        ("pʰ aj t ej ɚ ow ɫ̩", "p aɪ t eɪ ɝ oʊ l"),
        ("pf ˈyː ç ja", "p+f y x j+a"),
        ("t y", "t y"),
        ("ʔ a", "sil a"),
    ],
)
def test_phones_are_found_in_any_alphabet(pronunciation, phones):
    found = ["+".join(PHONES[n] for n in phone.numbers) for phone in spelled(pronunciation)]
    assert found == phones.split()


@pytest.mark.parametrize(
    "content",
    [
        ";;; CMU\nTOMATO  T AH0 M AA1 T OW2\nTOMATO(2)  T OW1 M # short\n",
        "<unk>\tspn\ntomato\t0.99\t0.1\t1.0\t1.0\tT AH0 M AA1 T OW2\r\ntomato\t1\tT OW1 M\r\n",
        'word,phones\ntomato,T AH0 M AA1 T OW2\n"tomato";"T OW1 M"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_users_dictionary_wins(content, encoding, tmp_path):
    (path := tmp_path / "own.dict").write_bytes(content.encode(encoding))
    assert ways("Tomato", dictionary=path) == ["T AH0 M AA1 T OW2", "T OW1 M"]
    assert ways("word", dictionary=path) == ["W ER1 D"]
    assert ways("tomato-red", dictionary=path)[1] == "T OW1 M R EH1 D"


def test_a_whole_dictionary_needs_no_known_language():
    assert ways("aba", language="xyz", dictionary={"aba": "a b a"}) == ["a b a"]


@needs_espeak
def test_other_languages_come_from_espeak():
    found = rtfront.pronounce(["bonjour", "21", "weekend"], language="fr")
    assert found["bonjour"] == ["b ɔ̃ ʒ ˈu ʁ"]
    assert found["21"][0].startswith("v ɛ̃ t")
    assert "(" not in found["weekend"][0]


@needs_espeak
@pytest.mark.parametrize(("language", "word", "said"), [("ru", "в", "v"), ("fr", "y", "i")])
def test_a_word_of_one_letter_is_not_only_its_name(language, word, said):
    first, name = ways(word, language=language)
    assert first.lstrip("ˈ") == said and " " in name


@needs_espeak
def test_a_word_that_takes_espeak_two_lines_shifts_no_other():
    assert espeak.entries("de", False, ["Hallo. Welt", "Haus"])[1].variants == ("h ˈaʊ s",)


@pytest.mark.parametrize(
    ("words", "options", "cause"),
    [
        ([], {}, "no words"),
        (["..."], {}, "no word"),
        ([5], {}, "give text"),
        (["你好"], {}, "no pronunciation"),
        (["hi"], {"language": "klingonish"}, "klingonish"),
        ({"hi": "HH AYY"}, {}, "'AYY' is not an ARPABET phone"),
        ({"hi": ""}, {}, "no phones"),
        (["hi"], {"dictionary": "missing.dict"}, "can't be read"),
    ],
)
def test_a_mistake_is_named(words, options, cause):
    with pytest.raises(rtfront.InputError, match=cause):
        rtfront.pronounce(words, **options)
