"""A handler reports its failure, and hands over its slow work, through the session."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from manifest_server.common.errors import ExplainedError
from manifest_studio.ui.session.state import state_of


@dataclass
class Failure:
    """Holds the message at the top of the page, which stays until the next action."""

    message: str = ""
    count: int = 0
    """It grows with each failure, so that the page scrolls up to a repeated message too."""


class SlowWork(NamedTuple):
    caption: str
    run: Callable[[], object]


@dataclass
class Backlog:
    """Holds the slow work that a handler has asked for, until its command ends."""

    work: SlowWork | None = None


def attempt(work: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """Returns a callback whose failure is shown at the top of the page, in its own words."""

    def callback() -> None:
        try:
            work(*arguments)
        except ExplainedError as error:
            failure = state_of(Failure)
            failure.message = str(error)
            failure.count += 1

    return callback


def run_slowly(caption: str, work: Callable[[], object]) -> None:
    """Has long work done straight after this command, under a spinner with the caption."""
    state_of(Backlog).work = SlowWork(caption, work)
