"""Defines the failures whose message is a sentence fit to show as it is."""

import errno
from typing import Any

from manifest_server.common.messages import tr

_USUAL_REASONS = {
    errno.EACCES: tr("Permission denied"),
    errno.EISDIR: tr("Is a directory"),
    errno.ENOENT: tr("No such file or directory"),
    errno.ENOSPC: tr("No space left on device"),
    errno.EROFS: tr("Read-only file system"),
}


class ExplainedError(Exception):
    """A failure has occurred that a person or a model can mend.

    `str(error)` gives back the `Message` that it was raised with, also in another process.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_error, (type(self), self.args, vars(self))


class InputError(ExplainedError):
    """A file or a setting cannot be used."""


class CallError(ExplainedError):
    """A tool call cannot be answered. The message tells the model what to do instead."""

    def __init__(self, message: str, *input_names: str) -> None:
        super().__init__(message)
        self.input_names = input_names
        """The inputs at fault, as the model calls them. The usage log counts errors by these."""


class UnknownCodeError(CallError):
    """An input holds a spelling that names no code of its code list."""

    def __init__(self, message: str, input_name: str, codelist: str, spelling: str) -> None:
        super().__init__(message, input_name)
        self.codelist = codelist
        self.spelling = spelling


class TemporaryError(InputError):
    """The cause lies with the machine, such as a full disk, so the same may work later."""


def restore_error(
    kind: type[BaseException], args: tuple[Any, ...], attributes: dict[str, Any]
) -> BaseException:
    """Rebuilds a pickled error without its `__init__`, which may word the message a second time."""
    error = kind.__new__(kind)
    error.args = args
    vars(error).update(attributes)
    return error


def reason_of(error: OSError) -> str:
    """Returns the system's words for a failure, as a message if they are among the usual ones."""
    usual = _USUAL_REASONS.get(error.errno or 0)
    return usual if usual and usual == error.strerror else error.strerror or str(error)
