import pytest

from rtfront.edges.displays.web.text_list import read_list
from rtfront.errors import InputError


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("ship / sheep\n\nOui, le thé: 1,000.\n", "utf-8"),
        ('word 1,word 2\r\nship,sheep\r\n"Oui, le thé: 1,000.",\r\n', "utf-8-sig"),
        ("ship;sheep\r\nOui, le thé: 1,000.;\r\n", "cp1252"),
        ("ship\tsheep\rOui, le thé: 1,000.\t", "utf-16"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, encoding):
    assert read_list("a", text.encode(encoding)) == [["ship", "sheep"], ["Oui, le thé: 1,000."]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n", "is empty"),
        ("a\n" + "long " * 50, "line 2 is no text"),
        ("a/" * 10, "over 9 texts"),
        ("a\n" * 501, "over 500 lines"),
    ],
)
def test_a_bad_list_is_explained(text, words):
    with pytest.raises(InputError, match=words):
        read_list("list.txt", text.encode())
