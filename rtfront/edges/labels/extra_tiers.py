"""Tiers such as `style`, whose labels come along with the vowels."""

import re

from rtfront.edges.labels.textgrids import Interval, TextGrid


def extra_tier(grid: TextGrid, name: str, speaker: str) -> list[Interval] | None:
    """The speaker's own, such as "Ann - style" or "style@Ann", or else the one that all share."""
    for wanted in (f"{speaker} {name}", name):
        for tier in grid.tiers:
            if _words(tier.name) == _words(wanted):
                return tier.intervals
    return None


def _words(name: str) -> list[str]:
    return sorted(re.findall(r"[^\W_]+", name.casefold())) or [name]
