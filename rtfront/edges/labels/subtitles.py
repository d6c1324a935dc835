"""Finds what is said in SRT and WebVTT."""

import html
import re

_CUE_TIMES = re.compile(r"\s*\[?[\d:.,]+\s*-->\s*[\d:.,]*\]?(?:\s+[a-z]+:\S+)*")
_TAG = re.compile(r"<[^<>]*>")


def is_subtitles(lines: list[str]) -> bool:
    return any(map(_CUE_TIMES.match, lines))


def subtitle_lines(lines: list[str]) -> list[str]:
    """Rolling captions show a line in several cues, and it is given once."""
    cues = _cues(lines if any(lines[1::2]) else lines[::2])  # "\r\r\n" doubles each line's end
    pairs = list(zip([[], *cues], cues, strict=False))
    kept = [_kept(before, cue) for before, cue in pairs]
    # A sentence that is said again has the very same cue, and that is no sign of rolling.
    rolled = sum(count > 0 and a != b for count, (a, b) in zip(kept, pairs, strict=True))
    if rolled > len(cues) / 2:
        cues = [cue[count:] for cue, count in zip(cues, kept, strict=True)]
    return [html.unescape(line) for cue in cues for line in cue]


def _cues(lines: list[str]) -> list[list[str]]:
    """A cue's text runs from its times to an empty line, or to the next one's number."""
    cues: list[list[str]] = []
    in_cue = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if times := _CUE_TIMES.match(line):
            cues.append([])
            in_cue, line = True, line[times.end() :]
        # YouTube starts a cue's text with a line of one space.
        elif not (line if in_cue and not cues[-1] else line.strip()):
            in_cue = False
        elif line.strip().isdigit() and _CUE_TIMES.match(following):
            continue
        if in_cue and line.strip():
            cues[-1].append(line)
    return cues


def _kept(before: list[str], cue: list[str]) -> int:
    """How many of a cue's first lines the one before it ended with."""
    old, new = ([_TAG.sub("", line).strip() for line in each] for each in (before, cue))
    return next((count for count in range(len(new), 0, -1) if old[-count:] == new[:count]), 0)
