"""Keeps what is slow to make, between runs of a recipe."""

import pickle
from collections.abc import Callable
from typing import TypeVar, cast

from models.corpora import cache_folder

T = TypeVar("T")


def cached(name: str, make: Callable[[], T]) -> T:
    """Delete the file from the cache folder to make it again."""
    path = cache_folder() / f"{name}.pickle"
    if path.exists():
        with path.open("rb") as file:
            return cast("T", pickle.load(file))
    return keep(name, make())


def keep(name: str, made: T) -> T:
    path = cache_folder() / f"{name}.pickle"
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        pickle.dump(made, file, protocol=5)
    partial.replace(path)
    return made
