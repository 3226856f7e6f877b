"""Failures whose message is a sentence fit to show as it is."""


class ExplainedError(Exception):
    """The base of every failure that a person or a model can mend."""


class InputError(ExplainedError):
    """A file or a setting cannot be used."""


class CallError(ExplainedError):
    """A tool call cannot be answered. The message tells the model what to do instead."""
