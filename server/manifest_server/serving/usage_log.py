"""Logs what people ask: a line of JSON for each call, with its arguments, if the operator wants it.

The log is told nothing of the request but the call, so it cannot hold an address or a header.
"""

import logging
import os
import re
import secrets
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any

from manifest_server.common.errors import CallError, InputError, UnknownCodeError
from manifest_server.common.values import JsonObject, as_object, compact
from manifest_server.common.words import shortened
from manifest_server.manifest import ToolBinding
from manifest_server.serving.call_log import timestamp

VARIABLE = "MANIFEST_SERVER_USAGE_LOG"
MOST_BYTES = 25_000_000
"""A file this large becomes NAME.1, in place of the one before."""

_MOST_ARGUMENT_CHARACTERS = 2000
_MOST_TEXT_CHARACTERS = 300
_MOST_ARGUMENTS = 20
_HIDDEN = "[hidden]"
_SECRET_NAME = r"token|secret|passw(?:or)?d|api.?key|authori[sz]ation|credential"
_PRIVATE_TEXT = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+|(?i:bearer) [\w.~+/=-]{12,}"
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)

_log = logging.getLogger(__name__)


class CallOutcome(StrEnum):
    FOUND = "found"
    PARTLY = "partly"
    """A search whose best result lacks some of its words."""
    NOTHING = "nothing"
    ERROR = "error"
    """The call was wrong."""
    FAILED = "failed"
    """The server was at fault."""


def outcome_of(binding: ToolBinding | None, structured: object) -> CallOutcome:
    """Judges a call that gave no error."""
    answer, rows = as_object(structured), binding.operation.answer.rows if binding else None
    if rows and answer.get(rows.name) == []:
        return CallOutcome.NOTHING
    return CallOutcome.PARTLY if answer.get("unmatched_words") else CallOutcome.FOUND


class UsageLog:
    """Appends calls to a file. Several processes may write to one file."""

    def __init__(self, file: Path, token: str = "", most_bytes: int = MOST_BYTES) -> None:
        from filelock import FileLock

        self._file = file
        self._most_bytes = most_bytes
        self._lock = FileLock(f"{file}.lock", timeout=1)
        # Only Windows can interleave what two processes append.
        self._appending: AbstractContextManager[object] = (
            self._lock if sys.platform == "win32" else nullcontext()
        )
        self._private = re.compile(_PRIVATE_TEXT + (f"|{re.escape(token)}" if token else ""))
        self._token = compact(token)[1:-1]
        self._is_secret = re.compile(_SECRET_NAME, re.I).search
        # A line's own number lets the studio count it once, whichever copies of the file it gets.
        self._writer, self._numbers = secrets.token_hex(5), count(1)
        self._has_complained = False
        try:
            os.close(os.open(file, _APPEND, 0o600))
        except OSError as error:
            raise InputError(f"{VARIABLE}: {file} cannot be written: {error.strerror}.") from None

    def record(
        self,
        tool: str,
        binding: ToolBinding | None,
        arguments: JsonObject,
        answer: object = None,
        error: Exception | None = None,
    ) -> None:
        """Takes the structured answer of a call, or the error that it raised."""
        kept = self._loggable_arguments(arguments)
        entry: JsonObject = {
            "time": timestamp(),
            "id": f"{self._writer}-{next(self._numbers)}",
            "tool": tool if binding else self._clean_text(tool),
            "arguments": kept,
        }
        if binding:
            by_parameter = {binding.inputs.get(name): value for name, value in kept.items()}
            entry["operation"] = binding.operation.name
            entry |= {key: by_parameter[key] for key in ("query", "idno") if key in by_parameter}
        if error is None:
            entry["outcome"] = outcome_of(binding, answer)
        else:
            entry["outcome"] = (
                CallOutcome.ERROR if isinstance(error, CallError) else CallOutcome.FAILED
            )
        if kept is not arguments:
            entry["is_altered"] = True
        entry |= self._details(as_object(answer), error, may_quote=kept is arguments)
        self._append((compact(entry) + "\n").encode(errors="backslashreplace"))

    def _details(self, answer: JsonObject, error: Exception | None, may_quote: bool) -> JsonObject:
        details: JsonObject = {}
        if isinstance(error, CallError):
            details["inputs"] = list(map(self._clean_text, error.input_names[:_MOST_ARGUMENTS]))
        if not may_quote:
            return details
        if isinstance(error, CallError):
            details["message"] = self._clean_text(str(error))
        if isinstance(error, UnknownCodeError):
            details |= {"codelist": error.codelist, "spelling": error.spelling}
        if answer.get("codes") == [] and "codelist" in answer:
            details["codelist"] = answer["codelist"]
        return details

    def _loggable_arguments(self, arguments: JsonObject) -> JsonObject:
        """Returns the arguments themselves, unless they are too long or hold something private."""
        written = compact(arguments)
        if len(written) <= _MOST_ARGUMENT_CHARACTERS and not (
            "@" in written
            or "earer " in written.lower()
            or (self._token and self._token in written)
            or self._is_secret(written)
        ):
            return arguments
        kept = self._clean_value(arguments)
        if len(compact(kept)) > _MOST_ARGUMENT_CHARACTERS:
            return {}
        return arguments if kept == arguments else kept

    def _clean_value(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {
                self._clean_text(name): _HIDDEN
                if self._is_secret(name)
                else self._clean_value(member)
                for name, member in list(value.items())[:_MOST_ARGUMENTS]
            }
        if isinstance(value, list):
            return list(map(self._clean_value, value[:_MOST_ARGUMENTS]))
        return self._clean_text(value) if isinstance(value, str) else value

    def _clean_text(self, text: str) -> str:
        hidden = self._private.sub(_HIDDEN, text[:_MOST_ARGUMENT_CHARACTERS])
        return shortened(hidden, _MOST_TEXT_CHARACTERS)

    def _append(self, line: bytes) -> None:
        """Opens the file anew each time, so that it can be moved or deleted at any moment."""
        try:
            with self._appending:
                descriptor = os.open(self._file, _APPEND, 0o600)
                try:
                    os.write(descriptor, line)
                    size = os.fstat(descriptor).st_size
                finally:
                    os.close(descriptor)
            if size >= self._most_bytes:
                self._rotate()
        except OSError as error:  # a full disk under the log must not take the answers away
            if not self._has_complained:
                _log.error("The usage log cannot be written: %s", error)
            self._has_complained = True

    def _rotate(self) -> None:
        try:
            with self._lock:
                # Another process may have done it while this one waited.
                if self._file.exists() and self._file.stat().st_size >= self._most_bytes:
                    self._file.replace(f"{self._file}.1")
        except TimeoutError:
            return  # the next call tries again
        except OSError:
            # As where only the file is mounted, and not its folder. The bound matters more.
            os.truncate(self._file, 0)


def usage_log_from_environment(token: str = "") -> UsageLog | None:
    written = os.environ.get(VARIABLE, "").strip()
    return UsageLog(Path(written).expanduser().absolute(), token) if written else None
