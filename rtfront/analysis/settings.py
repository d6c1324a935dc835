"""The keywords of `FrontEnd`, for the functions that pass them on to one."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TypedDict

# Words or phrases as text, or each with one or several pronunciations.
WordList = Iterable[str] | Mapping[str, str | Iterable[str]]


class Settings(TypedDict, total=False):
    channel: int | None
    sensitivity: float
    detector: str
    model: str | PathLike[str] | None
    words: WordList | None
