"""Judges from evidence whether a draft may be published, and which maturity level it has."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from manifest_server.check import SEVERITIES, Finding
from manifest_server.common.messages import tr, trn
from manifest_server.common.words import listed
from manifest_server.manifest import Project
from manifest_server.runtime import binding_gaps
from manifest_studio.catalog.check import (
    DATA,
    check_draft,
    is_design_alone,
    remedy_of,
    subject_label,
)
from manifest_studio.design.draft import Address, Draft
from manifest_studio.export.obstacles import Obstacle, failing_examples, obstacles_to_export
from manifest_studio.publishing import incoming
from manifest_studio.publishing.agreement.records import last_comparison
from manifest_studio.review.approvals import Review
from manifest_studio.trial import records

_TRUSTED_SECONDS = 120
_trusted_until: dict[tuple[str, str], float] = {}


class Shortfall(NamedTuple):
    """Gives one reason why a requirement is not met, and the place where it can be mended."""

    subject: str
    message: str
    remedy: Address


class Requirement(NamedTuple):
    title: str
    met: bool | None
    """It is None where there is no evidence either way."""
    detail: str = ""
    shortfalls: tuple[Shortfall, ...] = ()
    is_needed: bool = True


class Readiness(NamedTuple):
    sound: Requirement
    warnings: Requirement
    examples: Requirement
    approval: Requirement
    suggestions: Requirement
    agreement: Requirement
    trial: Requirement

    @property
    def unmet(self) -> list[Requirement]:
        return [
            requirement for requirement in self if requirement.is_needed and not requirement.met
        ]


class Maturity(NamedTuple):
    """Names the cookbook's level that is reached, the next one, and what that still lacks."""

    reached: str | None
    next: str | None
    lacks: list[str]


def readiness(review: Review) -> Readiness:
    workspace, draft = review.editing.workspace, review.draft
    project = workspace.laid_out(draft)
    findings = [
        finding for finding in check_draft(workspace, draft) if not finding.accepted_because
    ]
    errors, warnings, suggestions = (
        tuple(
            _as_shortfall(review, finding) for finding in findings if finding.severity == severity
        )
        for severity in SEVERITIES
    )
    # The check says nothing of a design that has no binding yet, and the export has the last word.
    if not errors:
        errors = _from_obstacles(draft, obstacles_to_export(project))
    elif is_design_alone(draft):
        gaps = [Obstacle(gap.path, gap.tool, gap.message) for gap in binding_gaps(project, {})]
        errors += _from_obstacles(draft, gaps)
    failures = () if errors else _from_obstacles(draft, _failing_examples(review, project))
    undecided = len(incoming.clashes(review.editing))
    waiting = trn(
        "Choose between the draft and the repository in {count:,} place.",
        "Choose between the draft and the repository in {count:,} places.",
        undecided,
    )
    return Readiness(
        Requirement(
            tr("No errors, and every tool is answered"),
            not errors and not undecided,
            waiting if undecided else "",
            errors,
        ),
        Requirement(tr("Every warning is mended or accepted"), not warnings, "", warnings),
        Requirement(
            tr("The example calls succeed on the real server"),
            None if errors else not failures,
            tr("Tried once the errors are mended.") if errors else "",
            failures,
        ),
        Requirement(tr("Approved"), review.is_approved or not review.has_news, review.status),
        Requirement(
            tr("No suggestion is left"), not suggestions or None, "", suggestions, is_needed=False
        ),
        _agreement(review),
        _trial(review),
    )


def _as_shortfall(review: Review, finding: Finding) -> Shortfall:
    subject = subject_label(review.editing.workspace, review.draft, finding)
    return Shortfall(subject, finding.message, remedy_of(review.draft, finding))


def _from_obstacles(draft: Draft, obstacles: Sequence[Obstacle]) -> tuple[Shortfall, ...]:
    return tuple(
        Shortfall(tool or "", message, (DATA, "") if place is None else draft.address_of(place))
        for place, tool, message in obstacles
    )


def _failing_examples(review: Review, project: Project) -> tuple[Obstacle, ...]:
    """Remembers a success for a while, or every redraw would call the office's services."""
    key = review.editing.project, review.draft.fingerprint
    if time.monotonic() < _trusted_until.get(key, 0):
        return ()
    if not (failures := tuple(failing_examples(project, review.settings.hosts))):
        _trusted_until.clear()
        _trusted_until[key] = time.monotonic() + _TRUSTED_SECONDS
    return failures


def _trial(review: Review) -> Requirement:
    models = records.models_tried(review.editing, review.draft)
    title = tr(
        "Tried with two assistants, on at least {least} questions", least=records.QUESTIONS_NEEDED
    )
    detail = (
        tr("This draft was tried with {models}.", models=listed(models))
        if models
        else tr("Not for this draft.")
    )
    is_met = len(models) >= records.ASSISTANTS_NEEDED
    return Requirement(title, is_met or None, detail, is_needed=False)


def _agreement(review: Review) -> Requirement:
    title = tr("The running server agrees with the design")
    last = last_comparison(review.editing, review.draft)
    if last is None or not last.is_current:
        detail = tr("Not compared since the last change.") if last else tr("Not compared.")
        return Requirement(title, None, detail, is_needed=False)
    return Requirement(title, not last.differences, last.address, is_needed=False)


def maturity(review: Review, ready: Readiness) -> Maturity:
    levels: dict[str, dict[str, bool | None]] = {
        tr("Foundational"): {tr("a manifest with tools"): bool(review.draft.manifest.tools)},
        tr("AI-ready"): {
            tr("a design check with nothing left open"): ready.sound.met and ready.warnings.met,
            tr("example calls that succeed"): ready.examples.met,
            tr("a trial with two assistants"): ready.trial.met,
        },
        tr("AI-native"): {
            tr("a published version"): bool(review.publications),
            tr("a measured rate of wrong picks"): ready.trial.met,
        },
    }
    reached = None
    for level, needs in levels.items():
        if lacks := [need for need, is_there in needs.items() if not is_there]:
            return Maturity(reached, level, lacks)
        reached = level
    return Maturity(reached, None, [])
