"""Defines a rule: a function that finds problems, with its own explanation beside it."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from manifest_server.check.sentences import Sentence, read_sentences
from manifest_server.common.messages import join_texts, tr, trn
from manifest_server.common.values import JsonObject, JsonPath
from manifest_server.manifest import Tool

Subject = TypeVar("Subject")


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    SUGGESTION = "suggestion"

    @property
    def label(self) -> str:
        """Returns its name for a reader, with a capital."""
        return _SEVERITY_LABELS[self]

    def tally(self, count: int) -> str:
        """Returns a number of findings of this severity, such as "2 warnings"."""
        if self is Severity.ERROR:
            return trn("{count:,} error", "{count:,} errors", count)
        if self is Severity.WARNING:
            return trn("{count:,} warning", "{count:,} warnings", count)
        return trn("{count:,} suggestion", "{count:,} suggestions", count)


SEVERITIES = tuple(Severity)
"""The most severe comes first."""
_SEVERITY_LABELS = {
    Severity.ERROR: tr("Error"),
    Severity.WARNING: tr("Warning"),
    Severity.SUGGESTION: tr("Suggestion"),
}


class SetValue(NamedTuple):
    """Sets a value, or with ABSENT removes it."""

    path: JsonPath
    value: Any


class RenameKey(NamedTuple):
    """Gives a tool, an input or any other key a new name."""

    path: JsonPath
    name: str


class Fix(NamedTuple):
    """Holds the edits that mend a problem, where there is no doubt about what was meant."""

    label: str
    changes: tuple[SetValue | RenameKey, ...]


SOUND_DESCRIPTION = tr(
    "Search the published series by topic. Returns the best matches, each with its identifier "
    "and unit. Use this first, when the identifier is not yet known."
)
"""The rules' examples start from this."""


def sound_description_with(sentence: str) -> str:
    return join_texts(" ", [SOUND_DESCRIPTION, sentence])


def fix(label: str, *changes: SetValue | RenameKey) -> Fix:
    return Fix(label, changes)


class Problem(NamedTuple):
    """Holds what a rule finds, which the engine makes into a finding."""

    path: JsonPath
    detail: str
    """What is wrong here and what to do. It follows the rule's title and a colon."""
    fix: Fix | None = None
    explains: tuple[JsonPath, ...] = ()
    """Later rules keep quiet at and under these paths, unless they are more severe."""
    cause: str = ""
    """Problems of one rule with the same cause become one finding."""


class ManifestText(NamedTuple):
    """Holds any string of a manifest, with its place and its tool."""

    path: JsonPath
    value: str
    tool: Tool | None

    @property
    def sentences(self) -> list[Sentence]:
        return read_sentences(self.value, self.tool.description if self.tool else "")

    @property
    def is_for_a_model(self) -> bool:
        """Tells whether it is a description or a resource's text.

        People read titles and prompt templates.
        """
        is_description = self.path[-1] == "description" and self.path[2:3] != ("example",)
        is_content = self.path[-1] == "text" and len(self.path) == 3
        return (is_description or is_content) and self.path[0] != "prompts"

    @property
    def is_prose(self) -> bool:
        """Tells whether it is written for a model to read.

        A schema's titles are made by programs, from names.
        """
        if self.path[2:3] in (("example",), ("outputSchema",)):
            return False
        return self.path[-1] == "description" or (
            self.path[-1] in ("title", "text") and len(self.path) <= 3
        )


class ManifestNames(NamedTuple):
    """Holds all that a rule on one tool may know of the rest, so its result can be remembered."""

    server: str
    tools: frozenset[str]
    former: frozenset[tuple[str, str]]
    """Each renamed tool's first name, with its present one."""
    inputs: frozenset[str]
    outputs: frozenset[str]
    others: frozenset[str]
    """Choices, code lists, resources and prompts."""


class Rule(NamedTuple, Generic[Subject]):
    id: str
    severity: Severity
    title: str
    why: str
    bad: JsonObject | list[Any]
    good: JsonObject
    """Keys that replace those of a sound tool or manifest. Tests hold both to the rule.

    A page shows the texts that are messages, so their translations must show the same fault.
    """
    subject: type[Subject]
    find: Callable[[Subject, ManifestNames], Iterator[Problem]]
    stops_the_server: bool


def rule(
    subject: type[Subject],
    id: str,
    severity: Severity,
    title: str,
    *,
    why: str,
    bad: JsonObject | list[Any],
    good: JsonObject,
    stops_the_server: bool = False,
) -> Callable[[Callable[[Subject, ManifestNames], Iterator[Problem]]], Rule[Subject]]:
    """Makes a rule of a function that finds problems in a `subject`.

    That is the Manifest, its DesignSummary, each Tool, each ManifestText, or (as Part) the manifest
    and each tool in turn. What is found for a tool is remembered until it changes.
    """
    return lambda find: Rule(id, severity, title, why, bad, good, subject, find, stops_the_server)
