"""What the page may ask, and what it is told. It names a token by its number, never a file."""

import msgspec
import numpy as np

from rtfront.edges.study.decided import decided_tracks, to_hertz
from rtfront.edges.study.review import Review, ReviewedFormants


class Examine(msgspec.Struct, tag="examine"):
    id: int
    edition: int  # of the table that the page has
    token: int


class Reject(Examine, tag="reject"):
    version: int  # of the token, as the page shows it


class Keep(Reject, tag="keep"):
    reading: ReviewedFormants


class Undo(msgspec.Struct, tag="undo"):
    id: int
    edition: int


Request = Examine | Keep | Reject | Undo


def study(review: Review, edition: int) -> dict[str, object]:
    """Every token, by columns. Text comes as its distinct values, and a number for each token."""
    tokens = review.tokens
    hertz = tokens.row_hertz[tokens.middles].round()
    texts = {"speaker": tokens.text("speaker"), "vowel": tokens.vowels, "word": tokens.text("word")}
    return {
        "type": "study",
        "edition": edition,
        "table": review.path.name,
        "corrected": review.corrected_path.name,
        "strays": review.strays(),
        **{name: _coded(cells) for name, cells in texts.items()},
        "f1": hertz[:, 0].tolist(),
        "f2": hertz[:, 1].tolist(),
        "doubt": np.nan_to_num(tokens.doubts()).tolist(),
        "decided": [_standing(review, token) for token in review.decisions],
    }


def outcome(review: Review, token: int) -> dict[str, object]:
    """A token as it is saved."""
    reading, decision = ReviewedFormants(review.values(token)), review.decisions.get(token)
    span = review.tokens.places[token][2:4]
    if decision and decision.tracks and span == (decision.start, decision.end):
        reading.analysis, reading.tracks = decision.analysis, to_hertz(decided_tracks(decision))
    return _standing(review, token) | {"version": review.version(token), "reading": reading}


def details(review: Review, token: int) -> dict[str, object]:
    """What the table says of a token."""
    file, _, start, end, label = review.tokens.places[token]
    return {
        "file": file,
        "start": start,
        "end": end,
        "label": label,
        "points": review.tokens.points(token),
        "measured": review.measured(token),
    }


def _standing(review: Review, token: int) -> dict[str, object]:
    """For the queue and the chart."""
    middle = review.tokens.rows(token).index(review.tokens.middles[token])
    f1, f2, _ = review.values(token)[middle]
    return {"token": token, "verdict": review.verdict(token), "f1": f1, "f2": f2}


def _coded(cells: list[str]) -> dict[str, object]:
    names = sorted(set(cells))
    codes = {name: code for code, name in enumerate(names)}
    return {"names": names, "codes": [codes[cell] for cell in cells]}
