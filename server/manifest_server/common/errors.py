"""Failures whose message is a sentence fit to show as it is."""


class ExplainedError(Exception):
    """The base of every failure that a person or a model can mend."""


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
