"""What is wrong with an input. One rule keeps each warning steady and true.

A warning comes once its signs have lasted some seconds. It goes only when the input has shown the
opposite, and not as soon as the signs waver.
"""

from collections import deque
from statistics import median

from rtfront.edges.audio.source import Kind

_MUTED_LEVEL, _MUTED_SECONDS = -86.7, 3  # dither, at most
# A noise gate shuts sooner than this, once the level is so far below the last vowel's.
_ROOM_SECONDS, _ROOM_DB = 2, 20
_CLIPPING_SECONDS = 10  # for which the warning stays, since only the loudest vowels may clip
_FAINT_READINGS = 50
_FAINT_LEVEL, _AUDIBLE_LEVEL = -45, -40
_FAINT_RANGE = 10  # dB. Speech varies more, however faint it is.
_STALLED_SECONDS, _UNSTARTED_SECONDS = 2, 5

SILENT: dict[Kind, str] = {
    "microphone": "The input is completely silent. Check its mute switch, its volume and this "
    "program's permission to record, or choose another with --device.",
    "file": "The file is completely silent here.",
    "pipe": "The input is completely silent. Check the program that writes to the pipe.",
    "caller": "The sound is completely silent. Check the microphone's mute switch and its volume.",
}
CLIPPING: dict[Kind, str] = {
    "microphone": "The input is clipping, which distorts formants. "
    "Lower its gain, or move away from it.",
    "file": "The file was recorded with clipping, which distorts formants.",
    "pipe": "The input is clipping, which distorts formants. Lower its gain.",
    "caller": "The sound is clipping, which distorts formants. "
    "Lower the microphone's gain, or move away from it.",
}
# These two are only of the inputs that they have words for.
FAINT: dict[Kind, str] = {
    "microphone": "The microphone gives only a faint hiss. If you are speaking, move closer, "
    "raise its volume, or choose another with --device.",
    "caller": "There is only a faint hiss. If you are speaking, move closer, raise the "
    "microphone's volume, or choose another.",
}
STALLED: dict[Kind, str] = {
    "pipe": "No sound is coming through the pipe. Check the program that writes to it.",
    "caller": "No sound is arriving. Check the microphone and the network.",
}


class Warnings:
    """Levels are in dB relative to full scale."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._levels: deque[float] = deque(maxlen=_FAINT_READINGS)
        # The loudest level since the last vowel. None until there has been one.
        self._speech: float | None = None
        self._silent_for = self._room_for = self._clipping_for = 0.0
        # Whether the room has been heard since the last silence, as it never is through a gate.
        self._hears_room = False
        self._is_silent = self._is_faint = False
        self._stall, self._patience = 0.0, float(_UNSTARTED_SECONDS)

    @property
    def texts(self) -> tuple[str, ...]:
        """The most pressing one, if any."""
        signs = (
            (self._stall >= self._patience, STALLED),
            (self._is_silent, SILENT),
            (self._clipping_for > 0, CLIPPING),
            (self._is_faint, FAINT),
        )
        kind = self._kind
        return tuple(words[kind] for holds, words in signs if holds and kind in words)[:1]

    def hear(self, seconds: float, level: float, *, has_vowel: bool, clips: bool) -> None:
        """One reading of the meter."""
        if not self._levels:
            self._patience = _STALLED_SECONDS
        else:  # sound that comes in bursts is no new fault each time
            self._patience = max(self._patience, 2 * self._stall)
        self._stall = 0
        self._levels.append(level)
        if has_vowel:
            self._speech = max(list(self._levels)[-2:])
        elif self._speech is not None:
            self._speech = max(self._speech, level)
        self._clipping_for = _CLIPPING_SECONDS if clips else self._clipping_for - seconds
        self._follow_silence(seconds, level, has_vowel)
        self._follow_faintness()

    def wait(self, seconds: float) -> None:
        """No sound has come for so long."""
        self._stall = seconds

    def _follow_silence(self, seconds: float, level: float, has_vowel: bool) -> None:
        is_muted = level <= _MUTED_LEVEL
        is_room = not is_muted and (self._speech is None or level < self._speech - _ROOM_DB)
        if self._silent_for >= _MUTED_SECONDS and not is_muted:
            self._hears_room = False
        self._silent_for = self._silent_for + seconds if is_muted else 0
        self._room_for = self._room_for + seconds if is_room else 0
        if self._room_for >= _ROOM_SECONDS:
            self._hears_room, self._is_silent = True, False
        elif has_vowel:
            self._is_silent = False
        elif self._silent_for >= _MUTED_SECONDS and (self._hears_room or self._speech is None):
            self._is_silent = True

    def _follow_faintness(self) -> None:
        levels = self._levels
        if self._speech is not None:  # from then on, quiet is only a pause
            self._is_faint = False
        elif self._is_faint:
            self._is_faint = median(levels) < _AUDIBLE_LEVEL
        elif len(levels) == _FAINT_READINGS and min(levels) > _MUTED_LEVEL:
            self._is_faint = max(levels) < min(_FAINT_LEVEL, min(levels) + _FAINT_RANGE)
