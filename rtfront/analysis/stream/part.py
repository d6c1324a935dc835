"""What a part is: one job on a stream's frames, such as a kind of event or what several share."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from rtfront._kernels.stream import Fired, Stream
from rtfront.analysis.events import Event
from rtfront.analysis.formants.model import FormantModel, Question


class Setup(NamedTuple):
    stream: Stream
    threshold: float  # the least confidence of a vowel's landmark
    model: FormantModel
    # By the name of a kind: what `FrontEnd` was given for it, made ready once for all its streams.
    settings: Mapping[str, Any] = {}


class Part:
    """Reads the kernel's recent frames and sound. It may be made in the middle of a stream.

    It is made with a `Setup`, and then each part that it `reads`. How many frames a step has must
    change none of its events, nor their order.
    """

    # These run before it in each step, wanted or not. A stream has one of each for all its readers.
    reads: ClassVar[tuple[type["Part"], ...]] = ()
    # One of those, whose events it gives in their place among its own.
    retells: ClassVar[type["Part"] | None] = None
    # Whether it has work only in a step that fires a landmark.
    at_landmarks: ClassVar[bool] = False
    # What its last `advance` or `finish` returned, for the parts that read it.
    decided: Sequence[Any] = ()

    def ask(self, fired: list[Fired]) -> Question | None:
        """What this step needs of the formant network. It is answered before any part advances."""
        return None

    def advance(self) -> list[Event]:
        """The events that this step's frames, at most half a second of them, decide."""
        return []

    def finish(self) -> list[Event]:
        """Those still pending when the stream has ended."""
        return []
