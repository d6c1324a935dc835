"""Names each word that you say, as it ends, from its landmarks and their features.

rtfront live
python examples/recognizer.py [ENDPOINT] [--words FILE]

A line of FILE has a word and then its phones, in ARPABET or IPA: "five f ay v".
Without one, the words are the English digits.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

import click

import rtfront

DIGITS = {
    "zero": ["z ih r ow", "z iy r ow"], "one": ["w ah n"], "two": ["t uw"], "three": ["th r iy"],
    "four": ["f ao r"], "five": ["f ay v"], "six": ["s ih k s"], "seven": ["s eh v ah n"],
    "eight": ["ey t"], "nine": ["n ay n"],
}  # fmt: skip
PAUSE = 0.4  # seconds without an event that end a word
LONGEST = 5.0  # seconds. More without a pause is talk, not a word.


def read_words(lines: Iterable[str]) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word, *phones in filter(None, map(str.split, lines)):
        words[word].append(" ".join(phones))
    return words


def utterances(subscriber: rtfront.Subscriber) -> Iterator[list]:
    """The heartbeat carries the clock, so a word ends in a silence too."""
    events: list = []
    latest = 0.0
    for event in subscriber:
        if events and event.time > latest + PAUSE:
            yield events
            events = []
        if not isinstance(event, rtfront.Status):
            events.append(event)
            latest = max(latest, event.time)
    yield events


@click.command()
@click.argument("endpoint", default="tcp://127.0.0.1:5590")
@click.option("--words", type=click.File(encoding="utf-8-sig"), help="The word list.")
def main(endpoint: str, words: TextIO | None) -> None:
    topics = ["vowel", "consonant", "track", "status"]
    try:
        lexicon = rtfront.Lexicon(read_words(words) if words else DIGITS)
        with rtfront.Subscriber(endpoint, topics=topics) as subscriber:
            for events in utterances(subscriber):
                # A click or a breath has no vowel.
                spoken = any(isinstance(event, rtfront.Landmark) for event in events)
                if spoken and events[-1].time - events[0].time < LONGEST:
                    [(word, probability)] = lexicon.rank(events, limit=1)
                    print(f"{events[0].time:.2f} s  {probability:.0%}  {word}", flush=True)
    except rtfront.Error as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
