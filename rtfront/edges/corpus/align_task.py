"""The steps of `rtfront align`: each recording's words, as a TextGrid or as rows."""

import zlib
from collections.abc import Iterable, Iterator

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.align import Aligned, Aligner
from rtfront.edges.jobs.results import Result, Task
from rtfront.edges.tables.formats import Row, interval_textgrid

_OF_A_WORD = ("word", "word_start", "word_end", "word_confidence", "guessed")
_OF_A_PHONE = ("label", "ipa", "start", "end", "confidence", "score", "heard")


class AlignTask(Task):
    columns = ("file", "speaker", "word_number", *_OF_A_WORD, *_OF_A_PHONE)

    def __init__(self, format: str, aligner: Aligner, channel: int | None) -> None:
        self.format, self.aligner, self.channel = format, aligner, channel

    def __call__(self, recording: Recording) -> Result:
        aligned = self.aligner.align(recording, self.channel)
        words = [word for _, word in aligned.words]
        result = Result(
            {
                "file": recording.name,
                "words": len(words),
                "unsaid": [word.text for word in words if not word.phones],
                "doubtful": sum(bool(word.phones) and word.confidence < 0.5 for word in words),
                "guessed": sorted(aligned.guessed),
            }
        )
        if self.format == "textgrid":
            tiers = {tier.name: tier.intervals for tier in aligned.grid.tiers}
            result.chunks = [zlib.compress(interval_textgrid(tiers, aligned.grid.end), 1)]
        else:
            result.add(list(_rows(recording.name, aligned)))
        return result

    def text(self, format: str, result: Result) -> Iterable[bytes]:
        is_grid = format == "textgrid"
        return map(zlib.decompress, result.chunks) if is_grid else super().text(format, result)

    def describe(self, summary: Row) -> str:
        line = f"{summary['file']}: {summary['words']} words"
        if summary["doubtful"]:
            line += f", {summary['doubtful']} doubtful"
        if unsaid := summary["unsaid"]:
            line += (
                f", {len(unsaid)} not heard ({' '.join(unsaid[:8])}{' ...' * (len(unsaid) > 8)})"
            )
        return line


def guessed_words(words: Iterable[str]) -> str:
    """A line for the user, or nothing."""
    found = sorted(set(words))
    return "Guessed from their spelling (--dictionary can correct them): " * bool(found) + " ".join(
        found
    )


def _rows(file: str, aligned: Aligned) -> Iterator[Row]:
    """One for each phone, and one for each word that was not said."""
    for number, (speaker, word) in enumerate(aligned.words, 1):
        values = word.text, word.start, word.end, word.confidence, word.guessed
        row = {"file": file, "speaker": speaker, "word_number": number}
        row |= zip(_OF_A_WORD, values, strict=True)
        for phone in word.phones or [None]:
            yield row | {name: getattr(phone, name, None) for name in _OF_A_PHONE}
