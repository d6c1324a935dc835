import io

import pytest

from rtfront.edges.text import open_text

WESTERN, IPA = "Zoë;“é”;Hääyö;ação\r\n", "ɔ̃ʊ̈ə,Иван\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize(
    ("text", "encoding"), [(WESTERN, "cp1252"), *((WESTERN + IPA, name) for name in UNICODE)]
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    for whole in (text, "a,b\n" * 9999 + text):
        assert open_text(io.BytesIO(whole.encode(encoding))).read() == whole


@pytest.mark.parametrize(("text", "encoding"), [("a,Иван", "cp1251"), ("a,张伟", "gbk")])
def test_another_script_is_not_garbled(text, encoding):
    with pytest.raises(UnicodeError):
        open_text(io.BytesIO(text.encode(encoding))).read()
