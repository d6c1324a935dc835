"""The keywords of `FrontEnd`, for the functions that pass them on to one."""

from os import PathLike
from typing import TypedDict


class Settings(TypedDict, total=False):
    channel: int | None
    sensitivity: float
    detector: str
    model: str | PathLike[str] | None
