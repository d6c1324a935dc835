"""Keeps what each stage of a recipe made, so that a stopped run resumes.

A stage's key holds its arguments, its code and the data, so nothing stale is ever read.
"""

import pickle
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from models import corpora
from models.provenance import data_hash, digest, recipe_hash

P = ParamSpec("P")
T = TypeVar("T")


def stage(make: Callable[P, T]) -> Callable[P, T]:
    """Marks a slow function, whose arguments have a short and stable `repr`."""

    @wraps(make)
    def made_once(*args: P.args, **kwargs: P.kwargs) -> T:
        key = digest(recipe_hash(make), data_hash(), repr(args), repr(kwargs))
        path = corpora.cache_folder() / f"{make.__module__}.{make.__name__}-{key}.pickle"
        if not path.exists():
            return keep(path, make(*args, **kwargs))
        return cast("T", recall(path))

    return made_once


def cached(name: str, make: Callable[[], T]) -> T:
    """Delete the file from the cache folder to make it again."""
    path = corpora.cache_folder() / f"{name}.pickle"
    return cast("T", recall(path)) if path.exists() else keep(path, make())


def keep(path: Path, made: T) -> T:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        pickle.dump(made, file, protocol=5)
    partial.replace(path)
    return made


def recall(path: Path) -> object:
    with path.open("rb") as file:
        return pickle.load(file)
