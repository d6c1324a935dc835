"""Keeps what each stage of a recipe made, so that a stopped run resumes.

A stage's key holds its arguments, its code and the data, so nothing stale is ever read.
"""

import pickle
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from models import corpora
from models.provenance import data_hash, digest, recipe_hash
from rtfront.analysis.landmarks.detectors import WEIGHTS

P = ParamSpec("P")
T = TypeVar("T")

# The stages of these packages learn from what the shipped phones' branch hears.
_AFTER_PHONES = ("models.formants", "models.laff")


def stage(make: Callable[P, T]) -> Callable[P, T]:
    """Marks a slow function, whose arguments are functions, or have a short and stable `repr`."""

    @wraps(make)
    def made_once(*args: P.args, **kwargs: P.kwargs) -> T:
        after = make.__module__.startswith(_AFTER_PHONES)
        heard_by = (WEIGHTS / "phones.npz").read_bytes() if after else b""
        key = digest(recipe_hash(make), data_hash(), _named(args), repr(kwargs), heard_by)
        path = corpora.cache_folder() / f"{make.__module__}.{make.__name__}-{key}.pickle"
        if path.exists():
            with path.open("rb") as kept:
                return cast("T", pickle.load(kept))
        made, partial = make(*args, **kwargs), path.with_suffix(".partial")
        with partial.open("wb") as file:
            pickle.dump(made, file, protocol=5)
        partial.replace(path)
        return made

    return made_once


def _named(argument: object) -> str:
    if isinstance(argument, tuple):
        return repr([*map(_named, argument)])
    return recipe_hash(argument) if callable(argument) else repr(argument)
