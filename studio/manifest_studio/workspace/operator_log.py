"""Writes the operator's log: a line of JSON for each event, with no secret or typed text.

An exception's message or a library's warning may quote whatever was being worked on. So the log
takes only the facts that `record` is given, and of anything else only its kind and its place.
"""

import json
import logging
import os
import secrets
import sqlite3
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr

FILE_NAME = "studio.log"
FILE_BYTES = 5_000_000
OLDER_FILES = 4

_log = logging.getLogger(__name__)
_log.setLevel(logging.INFO)
_log.addHandler(logging.NullHandler())  # the commands that work on folders keep no log


class UnexpectedFailure(ExplainedError):
    """The studio itself is at fault. The message gives the reference of a line in the log."""


def record(
    event: str,
    level: int = logging.INFO,
    error: BaseException | None = None,
    **facts: str | int | None,
) -> None:
    """Logs an event. Its facts must be identifiers, counts or our own words, never a person's."""
    _log.log(level, event, exc_info=error, extra={"facts": facts})


@contextmanager
def failures_explained(doing: str, **facts: str | int) -> Iterator[None]:
    """Logs a failure that has no sentence of its own, and raises `UnexpectedFailure` for it."""
    try:
        yield
    except ExplainedError:
        raise
    except Exception as error:
        reference = secrets.token_hex(4)
        record(
            "unexpected failure", logging.ERROR, error, reference=reference, doing=doing, **facts
        )
        raise UnexpectedFailure(
            tr(
                "The studio met a fault of its own. What was saved before is safe. If it happens "
                "again, give your IT colleagues the reference {reference}, which is in its log.",
                reference=reference,
            )
        ) from None


@contextmanager
def logging_to(workspace: Path) -> Iterator[None]:
    """Writes the log there, and its warnings and errors also to standard error."""
    file = _File(workspace / FILE_NAME, "a", FILE_BYTES, OLDER_FILES, "utf-8", delay=True)
    console = _Console(sys.stderr)
    console.setLevel(logging.WARNING)
    root, usual_hook = logging.getLogger(), threading.excepthook
    for handler in (file, console):
        handler.setFormatter(_JsonLines())
        handler.addFilter(lambda entry: entry.name == _log.name or entry.levelno >= logging.WARNING)
        root.addHandler(handler)
    logging.captureWarnings(True)
    threading.excepthook = _record_failed_thread
    try:
        yield
    finally:
        threading.excepthook = usual_hook
        logging.captureWarnings(False)
        for handler in (file, console):
            root.removeHandler(handler)
            with suppress(OSError):  # closing tries once more to write to a full disk
                handler.close()


def take_over_library_logs() -> None:
    """Streamlit gives its own loggers and uvicorn's a handler that prints messages in full.

    An operator who has set its level wants those messages, and keeps them on standard error.
    """
    for logger in list(logging.getLogger().manager.loggerDict.values()):
        if isinstance(logger, logging.Logger) and not logger.propagate:
            logger.propagate = True
            if "STREAMLIT_LOGGER_LEVEL" not in os.environ:
                logger.handlers.clear()


def _record_failed_thread(failure: threading.ExceptHookArgs) -> None:
    record("thread failed", logging.ERROR, failure.exc_value)


class _BestEffort(logging.Handler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Drops a line that cannot be written. The usual report would print its message."""


class _File(_BestEffort, RotatingFileHandler):
    pass


class _Console(_BestEffort, logging.StreamHandler):  # type: ignore[type-arg]
    pass


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == _log.name:
            line |= {"event": record.msg, **record.__dict__["facts"]}
        else:
            place = f"{record.pathname}:{record.lineno}"
            line |= {"event": "library message", "logger": record.name, "place": place}
        if record.exc_info and record.exc_info[1]:
            line["errors"] = [_describe(error) for error in _with_causes(record.exc_info[1])]
        return json.dumps(line)


def _with_causes(error: BaseException) -> list[BaseException]:
    """Returns the error, what led to it, and the members of any group among them, each once."""
    errors = [error]
    for known in errors:
        members = known.exceptions if isinstance(known, BaseExceptionGroup) else ()
        for cause in (known.__cause__ or known.__context__, *members):
            if cause is not None and not any(cause is other for other in errors):
                errors.append(cause)
    return errors


def _describe(error: BaseException) -> dict[str, Any]:
    kind = type(error)
    described: dict[str, Any] = {"type": f"{kind.__module__}.{kind.__qualname__}"}
    if isinstance(error, OSError) and isinstance(error.errno, int):
        described["code"] = error.errno
    elif isinstance(error, sqlite3.Error):
        described["code"] = getattr(error, "sqlite_errorname", None)
    described["traceback"] = [
        f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return described
