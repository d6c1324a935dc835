import pytest

from rtfront.analysis.phones.inventories import inventory
from rtfront.analysis.practice.coach import Aim, Coach
from rtfront.analysis.practice.targets import Target
from rtfront.edges.displays.web.target_table import read_targets
from rtfront.errors import InputError


def read(text, encoding="utf-8", language=None):
    return read_targets("class.csv", text.encode(encoding), inventory(language))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("label,f1,f2\ni,300.5,2300\nmy ö,400,1500\n", "utf-8"),
        (
            "Targets\r\n\r\nLabel;F1 (Hz);F2 (Hz)\r\ni;300,5;2300\r\nmy ö;400;1.500\r\n;;",
            "utf-8-sig",
        ),
        ("Vowel\tF2\tF1\ni\t2300\t300.5\nmy ö\t1500\t400\n", "utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert read(text, encoding) == [
        Target("i", 300.5, 2300, ipa="i"),
        Target("my ö", 400, 1500),
    ]


def test_rows_of_one_name_become_their_median():
    rows = "ER1,470,1300,1600\nER1,480,1400,\nER1,900,1350,1700\nER1,,,\n"
    assert read(f"label,f1,f2,f3\n{rows}") == [Target("ER1", 480, 1350, 1650, "ɝ")]


def test_a_table_of_measure_gives_a_target_for_each_vowel_whatever_its_stress():
    table = "label,vowel,stress,f1,f2\nIY1,IY,1,300,2300\nIY0,IY,0,340,2100\n"
    assert read(table) == [Target("IY", 320, 2200, ipa="i")]


@pytest.mark.parametrize("table", ["name,ipa,f1,f2\ntu,y,280,1850", "label,f1,f2\ny,280,1850"])
def test_a_symbol_waits_for_a_language_that_has_it(table):
    [target] = read(table)
    goals = [Coach(code, Aim(target)).goal() for code in ("fr", "es")]
    assert [goal.target.ipa for goal in goals] == ["y", None]


def test_saved_words_stay_apart_though_rtfront_gave_them_one_symbol():
    rows = ["ɛ,,false,600,1800", "ʌ,,true,500,1500", "ɛ,æ,false,700,1900"]
    table = "ipa,rival,weak,f1,f2,vowel_probability\n"
    assert read(table + "\n".join(rows)) == [
        Target("1 ɛ", 600, 1800, ipa="ɛ"),
        Target("2 ɛ", 700, 1900),
    ]
    assert read(table + "\n".join(rows * 21)) == [Target("ɛ", 650, 1850, ipa="ɛ")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no column named f1, f2"),
        ("f1,f2\n300,2300", "names no targets"),
        ("label,f1,f2\ni,,", "no row with both"),
        ("label,f1,f2\ni,0.3,2.3", "line 2: f1 is .*0.3.* Give Hz"),
        ("label,f1,f2\ni,2300,300", "line 2: f1 is above f2"),
        ("label,f1,f2\ni,300,2300\n,400,900", "line 3 has no label"),
        ("label,f1,f2\n" + "".join(f"v{n},300,900\n" for n in range(41)), "41 targets"),
    ],
)
def test_a_bad_table_is_explained(text, words):
    with pytest.raises(InputError, match=f"class.csv.*{words}"):
        read(text)
