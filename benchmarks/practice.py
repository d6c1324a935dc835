"""How true the page's feedback is, on Hillenbrand's words: python -m benchmarks.practice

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

import click
import numpy as np
import parselmouth

from models.corpora import Word, data_folder, hillenbrand, read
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
        attempt = self.outcomes[ipa]
        return bool(attempt and attempt.verdict and attempt.verdict.on_target)


def left_showing(attempts: Iterable[Attempt]) -> Attempt | None:
    main = [attempt for attempt in attempts if attempt.reading.phase == "ended"]
    minor = {attempt.minor for attempt in main}
    return next((a for a in reversed(main) if a.reading.landmark.time not in minor), None)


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


def _report(name: str, found: list[Trial]) -> None:
    print(f"\n{name}: {len(found)} words")
    for kind, share in scores(found).items():
        print(f"  {kind} accepted: {share:.1%}")
    own = [(trial.said, attempt) for trial in found if (attempt := trial.outcomes[trial.said])]
    print(
        f"  right symbol: {sum(a.reading.features.ipa == ipa for ipa, a in own) / len(found):.1%}"
    )
    said = Counter(trial.said for trial in found)
    passes = Counter((t.said, ipa) for t in found for ipa in t.outcomes if t.passes_for(ipa))
    print("  accepted:", *(f"{ipa} {passes[ipa, ipa] / said[ipa]:.0%}" for ipa in sorted(said)))
    wrong = [(pair, count) for pair, count in passes.most_common() if pair[0] != pair[1]][:5]
    print("  passing for another:", *(f"{a}→{b} {count / said[a]:.0%}" for (a, b), count in wrong))
    picks = {t.talker: a.nearest_group for t in found if (a := t.outcomes[t.said])}
    for group in GROUPS:
        counts = Counter(pick for talker, pick in picks.items() if _GROUP_OF[talker[0]] == group)
        print(f"  Auto takes {group} for:", *(f"{g} {counts[g]}" for g in GROUPS))


def _report_rings(found: list[Trial]) -> None:
    offsets = np.array(
        [
            bark(np.array(attempt.reading.measures[1:3])) - bark(np.array(attempt.verdict.centre))
            for trial in found
            if (attempt := trial.outcomes[trial.said]) and attempt.verdict
            if attempt.verdict.centre
        ]
    )
    print("  spread along F1 and F2, in Bark:", np.sqrt(np.mean(offsets**2, axis=0)).round(2))
    for scale in (0.7, 0.8, 0.9, 1, 1.1, 1.2):
        ring = scale * np.array(RING)
        inside = np.linalg.norm(offsets / ring, axis=1) <= 1
        print(f"  a ring of {ring.round(2)} holds {inside.mean():.1%}")


@click.command(help=__doc__)
@click.option("--training", is_flag=True, help="Score the training talkers, and other rings.")
def main(training: bool) -> None:
    if training:
        found = list(trials(hillenbrand("train") + hillenbrand("tune")))
        _report("Training talkers", found)
        _report_rings(found)
        return
    _report("Test talkers", list(trials(hillenbrand("test"))))
    _report("Three times as slow", list(trials(hillenbrand("test"), 3)))
    outcomes = Counter(
        a.verdict.headline.split()[0] if a and a.verdict else "" for a in french_words()
    )
    print(f"\nFrench: {outcomes.total()} words, {outcomes['On'] / outcomes.total():.0%} accepted")
    print(f"  another symbol: {outcomes['Sounds']}; only outside the ring: {outcomes['Outside']}")


if __name__ == "__main__":
    main()
