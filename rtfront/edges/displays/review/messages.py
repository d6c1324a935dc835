"""What the page may ask, and what it is told. It names a token by its number, never a file."""

import msgspec
import numpy as np

from rtfront.edges.study.review import Review, ReviewedFormants


class Examine(msgspec.Struct, tag="examine"):
    id: int
    token: int


class Keep(msgspec.Struct, tag="keep"):
    id: int
    token: int
    reading: ReviewedFormants


class Reject(msgspec.Struct, tag="reject"):
    id: int
    token: int


class Undo(msgspec.Struct, tag="undo"):
    id: int


Request = Examine | Keep | Reject | Undo


def study(review: Review) -> dict[str, object]:
    """Every token, by columns. Text comes as its distinct values, and a number for each token."""
    tokens = review.tokens
    hertz = tokens.row_hertz[tokens.middles].round()
    texts = {"speaker": tokens.text("speaker"), "vowel": tokens.vowels, "word": tokens.text("word")}
    return {
        "type": "study",
        "table": review.path.name,
        "corrected": review.corrected_path.name,
        "strays": review.strays(),
        **{name: _coded(cells) for name, cells in texts.items()},
        "f1": hertz[:, 0].tolist(),
        "f2": hertz[:, 1].tolist(),
        "doubt": np.nan_to_num(tokens.doubts).tolist(),
        "decided": [outcome(review, token) for token in review.decisions],
    }


def outcome(review: Review, token: int) -> dict[str, object]:
    """Where a token stands, for the queue and the chart."""
    middle = np.abs(np.subtract(review.points(token), 50)).argmin()
    f1, f2, _ = review.values(token)[middle]
    return {"type": "outcome", "token": token, "verdict": review.verdict(token), "f1": f1, "f2": f2}


def details(review: Review, token: int) -> dict[str, object]:
    """What the table and the decisions say of a token."""
    tokens, decision = review.tokens, review.decisions.get(token)
    file, _, start, end, label = tokens.places[token]
    reading = ReviewedFormants(review.values(token))
    if decision and decision.tracks:
        reading.analysis, reading.tracks = decision.analysis, decision.tracks
    return {
        "file": file,
        "start": start,
        "end": end,
        "label": label,
        "points": review.points(token),
        "measured": review.measured(token),
        "reading": reading,
    }


def _coded(cells: list[str]) -> dict[str, object]:
    names = sorted(set(cells))
    codes = {name: code for code, name in enumerate(names)}
    return {"names": names, "codes": [codes[cell] for cell in cells]}
