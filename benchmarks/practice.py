"""How true the page's feedback is, on Hillenbrand's words.

Each talker says their twelve words in a shuffled order, to a page that has never heard them, with
the reference vowels on Auto. Every word is held against each of the twelve targets. The ring is
sized on the training talkers, and the test talkers are only scored. Praat makes the slow words.
"""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import parselmouth

from benchmarks.tables import Rows, table
from models.corpora import Part, Word, data_folder, hillenbrand, read
from rtfront import FrontEnd
from rtfront.analysis.phones.inventories import inventory
from rtfront.analysis.phones.vowel_chart import spelled_out
from rtfront.analysis.practice.coach import Aim, Attempt, Coach
from rtfront.analysis.practice.targets import RING
from rtfront.analysis.practice.voices import GROUPS
from rtfront.analysis.statistics.bark import bark

VOWELS = {vowel.arpabet: vowel for vowel in inventory().vowels}
_GROUP_OF = {"m": "men", "w": "women", "b": "children", "g": "children"}


@dataclass(frozen=True)
class Trial:
    talker: str
    said: str
    # By the symbol aimed for: what the page is left showing, if it heard a vowel at all.
    outcomes: dict[str, Attempt | None]

    def passes_for(self, ipa: str) -> bool:
        return outcome(self.outcomes[ipa]) == "good"


def outcome(attempt: Attempt | None) -> str:
    return attempt.verdict.outcome if attempt and attempt.verdict else "unheard"


def left_showing(attempts: Iterable[Attempt]) -> Attempt | None:
    main = [attempt for attempt in attempts if attempt.phase == "ended"]
    minor = {attempt.minor for attempt in main}
    return next((a for a in reversed(main) if a.time not in minor), None)


def slowed(samples: np.ndarray, factor: float) -> np.ndarray:
    sound = parselmouth.Sound(samples.astype(float), 16000)
    return np.asarray(sound.lengthen(75, 500, factor).values[0], np.float32)


def trials(words: list[Word], slower: float = 1) -> Iterator[Trial]:
    by_talker = defaultdict(list)
    for word in words:
        by_talker[word.speaker].append(word)
    for talker, own in by_talker.items():
        random.Random(talker).shuffle(own)
        coaches = {vowel.ipa: Coach(inventory()) for vowel in VOWELS.values()}
        front_end = FrontEnd(16000)
        for word in own:
            samples = read(word.path) if slower == 1 else slowed(read(word.path), slower)
            events = front_end.push_events(np.pad(samples, (0, 16000)))
            outcomes = {}
            for ipa, coach in coaches.items():
                coach.aim = Aim(ipa)
                outcomes[ipa] = left_showing(filter(None, map(coach.hear, events)))
            yield Trial(talker, VOWELS[word.phones[0][2]].ipa, outcomes)


def nearest_neighbour(ipa: str, group: str) -> str:
    """On the chart, where it is most easily taken for this vowel."""
    places = {v.ipa: bark(np.array(getattr(v, group)[:2], float)) for v in VOWELS.values()}
    centre = places.pop(ipa)
    return min(places, key=lambda other: float(np.linalg.norm(places[other] - centre)))


def scores(found: list[Trial]) -> dict[str, float]:
    """Shares of words that are accepted."""
    symbols = [vowel.ipa for vowel in VOWELS.values()]
    neighbours = [
        trial.passes_for(ipa)
        for trial in found
        for ipa in symbols
        if nearest_neighbour(ipa, _GROUP_OF[trial.talker[0]]) == trial.said
    ]
    others = [trial.passes_for(ipa) for trial in found for ipa in symbols if ipa != trial.said]
    return {
        "right words": float(np.mean([trial.passes_for(trial.said) for trial in found])),
        "nearest neighbours": float(np.mean(neighbours)),
        "all other words": float(np.mean(others)),
    }


def french_words() -> list[Attempt | None]:
    """Native speakers' words of one vowel, each aimed at that vowel."""
    folder, french, found = data_folder() / "french-words", inventory("fr"), []
    symbols = "|".join(sorted((vowel.ipa for vowel in french.vowels), key=len, reverse=True))
    coaches: dict[str, Coach] = defaultdict(lambda: Coach(french))
    front_end = FrontEnd(16000)
    with (folder / "words.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if len(vowels := re.findall(symbols, spelled_out(row["ipa"]))) == 1:
                coach = coaches[row["speaker"]]
                coach.aim = Aim(vowels[0])
                events = front_end.push_events(np.pad(read(folder / row["file"]), (0, 16000)))
                found.append(left_showing(filter(None, map(coach.hear, events))))
    return found


@cache
def talkers(part: Part, slower: float = 1) -> list[Trial]:
    return list(trials(hillenbrand(part), slower))


@table("accepted, % | as spoken | slowed to a third by Praat")
def accepted(part: Part = "test") -> Rows:
    plain, slow = scores(talkers(part)), scores(talkers(part, 3))
    return ([kind, 100 * plain[kind], 100 * slow[kind]] for kind in plain)


@table(f"talkers | taken for {' | '.join(GROUPS)}")
def auto(part: Part = "test") -> Rows:
    """Whose reference vowels Auto chooses for each test talker."""
    picks = {t.talker: a.nearest_group for t in talkers(part) if (a := t.outcomes[t.said])}
    counts = Counter((_GROUP_OF[talker[0]], pick) for talker, pick in picks.items())
    return ([group, *(counts[group, pick] for pick in GROUPS)] for group in GROUPS)


@table("French words | accepted | in doubt | missed")
def french() -> Rows:
    """Words of one vowel, as native speakers say them."""
    said = Counter(map(outcome, french_words()))
    return [[said.total(), said["good"], said["doubtful"], said["wrong"] + said["unheard"]]]


@table("said | accepted, % | passes most often for | %")
def by_vowel(part: Part = "test") -> Rows:
    for said in sorted(vowel.ipa for vowel in VOWELS.values()):
        own = [trial for trial in talkers(part) if trial.said == said]
        passes = {
            ipa: 100 * sum(t.passes_for(ipa) for t in own) / len(own) for ipa in own[0].outcomes
        }
        right, other = passes.pop(said), max(passes, key=passes.__getitem__)
        yield [said, right, other, passes[other]]


@table("ring along F1 and F2, Bark | right words inside, %")
def rings() -> Rows:
    """For sizing the ring, so not on the test talkers."""
    found = talkers("train") + talkers("tune")
    by_ipa = {vowel.ipa: vowel for vowel in VOWELS.values()}
    offsets = np.array(
        [
            bark(np.array([a.f1, a.f2])) - bark(np.array(getattr(by_ipa[trial.said], a.group)[:2]))
            for trial in found
            if (a := trial.outcomes[trial.said]) and a.f1 and a.f2
        ]
    )
    for scale in (0.7, 0.8, 0.9, 1, 1.1, 1.2):
        ring = scale * np.array(RING)
        inside = np.linalg.norm(offsets / ring, axis=1) <= 1
        yield [ring.round(2), 100 * inside.mean()]
