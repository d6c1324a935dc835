"""Lays a scene out as lines. Ready-made segments cost a fraction of rich's tables and panels."""

import textwrap
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style

from rtfront.edges.displays.terminal.chart import DIM, RECENT, Line, chart
from rtfront.edges.displays.terminal.scene import Scene, ShownVowel

_BOLD, _GOOD, _TROUBLE = Style(bold=True), Style(color="cyan"), Style(color="yellow", bold=True)
_STATES = {"waiting": "waiting", "running": "listening", "no_device": "no device", "ended": "ended"}
_COLUMNS = "   time      F0   F1   F2   F3 conf.  delay"
_METER_CELLS, _DB_A_CELL = 20, 3
_CHART_WIDTHS = range(33, 61)
_TALLEST = 18


def layout(scene: Scene, width: int, height: int) -> list[Line]:
    head = [_title(scene), _health(scene), []]
    foot = [[], *_footer(scene, width)]
    rows = min(max(height - len(head) - len(foot), 2), _TALLEST)
    body = _table(scene)[:rows]
    chart_width = min(width - len(_COLUMNS) - 1, _CHART_WIDTHS[-1])
    if chart_width in _CHART_WIDTHS and rows >= 8:
        beside = zip_longest(chart(scene, chart_width, rows), body, fillvalue=Line())
        body = [[*left, Segment(" "), *right] for left, right in beside]
    return head + body + foot


def _title(scene: Scene) -> Line:
    state = scene.status.state
    return [
        Segment("rtfront  ", _BOLD),
        Segment(f"● {_STATES[state]}  ", {"running": _GOOD, "ended": DIM}.get(state, _TROUBLE)),
        Segment(_printable(scene.status.source)),
    ]


def _health(scene: Scene) -> Line:
    status = scene.status
    lit = 0 if status.level is None else _METER_CELLS + round(status.level / _DB_A_CELL)
    lit = min(max(lit, 0), _METER_CELLS)
    lost = Segment(f"{status.lost_seconds:.2f} s of audio lost", _TROUBLE)
    return [
        Segment("level    ", DIM),
        Segment("█" * lit, _GOOD),
        Segment("·" * (_METER_CELLS - lit), DIM),
        Segment(f"  vowels: {scene.count}  "),
        lost if status.gaps else Segment("no audio lost", DIM),
    ]


def _table(scene: Scene) -> list[Line]:
    if not scene.vowels:
        return [[Segment(_COLUMNS, DIM)], [], [Segment(f"   {_invitation(scene)}", _BOLD)]]
    return [[Segment(_COLUMNS, DIM)], *map(_row, scene.vowels)]


def _invitation(scene: Scene) -> str:
    english = all(vowel.arpabet for vowel in scene.inventory.vowels)
    return 'Say "heed, had, who\'d".' if english else "Say a few words."


def _row(vowel: ShownVowel) -> Line:
    landmark = vowel.landmark
    frequencies = (landmark.f0, landmark.f1, landmark.f2, landmark.f3)
    hertz = "".join(f"{value:5.0f}" if value else "    -" for value in frequencies)
    return [
        Segment(f"{landmark.time:7.{2 if landmark.time < 9999 else 0}f}  ", DIM),
        Segment(set_cell_size(vowel.symbol, 2), RECENT),
        Segment(f"{hertz[1:]}{landmark.confidence:6.0%}{1000 * vowel.delay:4.0f} ms"),
    ]


def _footer(scene: Scene, width: int) -> list[Line]:
    texts = [(text, _TROUBLE) for text in scene.status.warnings or [scene.notice]]
    if heard := [f"{w.text} ({w.start:.1f} s, {w.confidence:.0%})" for w in scene.words]:
        texts.append((f"Heard: {', '.join(heard)}", _GOOD))
    texts.append((f"Grey: vowels of {scene.group.name}, in Hz. {scene.inventory.source}", DIM))
    if scene.status.state != "ended":
        texts.append((f"{scene.addresses}  Ctrl-C stops", DIM))
    return [
        [Segment(line, style)]
        for text, style in texts
        for line in textwrap.wrap(_printable(text), width)
    ]


def _printable(text: str) -> str:
    """A name must not be able to send the terminal a command."""
    return "".join(character if character.isprintable() else "?" for character in text)
