"""Answers the pages of a review, and keeps them and the corrected table up to date.

It knows no socket: a page is a function that sends it text without waiting. All runs on one loop.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from rtfront.edges.displays.review import messages
from rtfront.edges.displays.review.messages import Keep, Reject, Request, Undo
from rtfront.edges.study.evidence import Examiner
from rtfront.edges.study.review import Review
from rtfront.errors import Error, InputError

Page = Callable[[str], object]

_LOOK_EVERY = 0.3  # seconds, for what other programs have done
# A large table takes seconds to write, and may have only this share of the time.
_WRITING_SHARE = 0.1


class Conversation:
    def __init__(self, review: Review) -> None:
        self._review, self._examiner, self._edition = review, Examiner(review), 0
        self._told = review.decisions  # as the pages know them
        # For each page, the tokens that it decided, with the versions that it left them in.
        self._pages: dict[Page, list[tuple[int, int]]] = {}
        self._examinations: set[asyncio.Task[None]] = set()
        self._trouble = ""

    def join(self, page: Page) -> None:
        with suppress(Error, OSError):  # `run` tells of it
            self._catch_up()
        self._pages[page] = []
        _send(page, messages.study(self._review, self._edition))
        if self._trouble:
            _send(page, {"type": "trouble", "trouble": self._trouble})

    def leave(self, page: Page) -> None:
        del self._pages[page]

    def hear(self, page: Page, text: str | bytes) -> None:
        try:
            request = msgspec.json.decode(text, type=Request)
        except msgspec.DecodeError:
            return _send(page, {"type": "trouble", "trouble": "This page is outdated. Reload it."})
        try:
            self._catch_up()
            tokens = range(len(self._review.tokens))
            if request.edition != self._edition or getattr(request, "token", 0) not in tokens:
                raise InputError(f"That was not saved, since {self._review.path.name} has changed.")
            if isinstance(request, Reject | Undo):
                _send(page, {"id": request.id, **self._decide(page, request)})
            else:  # no decision waits for a sound file
                task = asyncio.create_task(self._examine(page, request.id, request.token))
                self._examinations.add(task)
                task.add_done_callback(self._examinations.discard)
        except (Error, OSError) as error:
            _send(page, {"id": request.id, "trouble": str(error)})

    async def run(self) -> None:
        """Until it is cancelled."""
        written, rested = None, 0.0
        while True:
            try:
                self._catch_up()
                review = self._review
                if self._told is not written and time.monotonic() > rested:
                    told, started = self._told, time.monotonic()
                    try:
                        if told or review.corrected_path.exists():
                            await asyncio.to_thread(review.write_corrected)
                    finally:
                        rested = started + (time.monotonic() - started) / _WRITING_SHARE
                    written = told
                if self._told is written:
                    self._tell_trouble("")
            except (Error, OSError) as error:
                self._tell_trouble(f"Your decisions are saved, but the result is behind. {error}")
            await asyncio.sleep(_LOOK_EVERY)

    def _decide(self, page: Page, request: Reject | Undo) -> dict[str, object]:
        review, own = self._review, self._pages[page]
        if isinstance(request, Undo):
            # A page's own decisions come first, but none that was changed elsewhere since.
            last, version = own.pop() if own else (None, None)
            if last is not None and review.version(last) != version:
                raise InputError("Your last decision has been changed in another window.")
            if (token := review.undo(last)) is None:
                return {}
        else:
            if review.version(token := request.token) != request.version:
                raise InputError("That was not saved: another window has just decided this token.")
            if isinstance(request, Keep):
                review.keep(token, request.reading)
            else:
                review.reject(token)
            if review.version(token) != request.version:
                own.append((token, review.version(token)))
        self._catch_up(replied=(page, token))
        return {"outcome": messages.outcome(self._review, token)}

    async def _examine(self, page: Page, id: int, token: int) -> None:
        review = self._review
        found: dict[str, object]
        try:
            found = {"evidence": await asyncio.to_thread(self._examiner.examine, token)}
        except (Error, OSError) as error:
            found = {"missing": str(error)}
        found["outcome"] = messages.outcome(review, token)
        if page in self._pages:
            _send(page, {"id": id, **messages.details(review, token), **found})

    def _catch_up(self, replied: tuple[Page, int] | None = None) -> None:
        """Tells the pages what has changed on disk, but for the token that one gets as a reply."""
        review = self._review.current()
        if review is not self._review:
            self._review, self._examiner = review, Examiner(review)
            self._edition += 1
            self._pages = {page: [] for page in self._pages}
            self._tell_all(messages.study(review, self._edition))
        elif (now := review.decisions) is not self._told:
            for token in (t for t in now.keys() | self._told if now.get(t) != self._told.get(t)):
                news = {"type": "outcome", **messages.outcome(review, token)}
                for page in (page for page in self._pages if (page, token) != replied):
                    _send(page, news)
        self._told = review.decisions

    def _tell_trouble(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._tell_all({"type": "trouble", "trouble": trouble})

    def _tell_all(self, message: dict[str, object]) -> None:
        for page in self._pages:
            _send(page, message)


def _send(page: Page, message: dict[str, object]) -> None:
    page(msgspec.json.encode(message).decode())
