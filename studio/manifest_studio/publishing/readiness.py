"""Whether a draft may be published, from evidence, and the cookbook's maturity level."""

import time
from typing import NamedTuple

from manifest_server.check import check_manifest
from manifest_server.errors import InputError
from manifest_server.manifest.project import Project
from manifest_server.words import counted, listed
from manifest_studio.agreement.records import last_comparison
from manifest_studio.data.tables import catalog_of
from manifest_studio.export.obstacles import Obstacle, failing_examples, obstacles_to_export
from manifest_studio.ingest.report import still_lacking
from manifest_studio.publishing import incoming
from manifest_studio.review.approvals import Review
from manifest_studio.trial import records

_TRUSTED_SECONDS = 120
_trusted_until: dict[tuple[str, str], float] = {}


class Requirement(NamedTuple):
    title: str
    met: bool | None
    """None where there is no evidence either way."""
    detail: str = ""
    obstacles: tuple[Obstacle, ...] = ()
    is_needed: bool = True


class Readiness(NamedTuple):
    sound: Requirement
    warnings: Requirement
    examples: Requirement
    provenance: Requirement
    approval: Requirement
    agreement: Requirement
    trial: Requirement

    @property
    def unmet(self) -> list[Requirement]:
        return [one for one in self if one.is_needed and not one.met]


class Maturity(NamedTuple):
    reached: str | None
    next: str | None
    lacks: list[str]


def readiness(review: Review) -> Readiness:
    project = review.editing.workspace.laid_out(review.draft)
    obstacles = tuple(obstacles_to_export(project))
    failures = () if obstacles else _failing_examples(review, project)
    warnings = tuple(
        Obstacle(one.place, one.tool, one.message)
        for one in check_manifest(project.manifest)
        if one.severity == "warning"
    )
    undecided = len(incoming.clashes(review.editing))
    waiting = f"Choose between the draft and the repository in {counted(undecided, 'place')}."
    return Readiness(
        Requirement(
            "No errors, and every tool is answered",
            not obstacles and not undecided,
            waiting if undecided else "",
            obstacles,
        ),
        Requirement("Every warning is mended or accepted", not warnings, "", warnings),
        Requirement(
            "The example calls succeed on the real server",
            None if obstacles else not failures,
            "Tried once the errors are mended." if obstacles else "",
            failures,
        ),
        _provenance(review),
        Requirement("Approved", review.is_approved or not review.has_news, review.status),
        _agreement(review),
        _trial(review),
    )


def _failing_examples(review: Review, project: Project) -> tuple[Obstacle, ...]:
    """A success is remembered for a while, or every redraw would call the office's services."""
    key = review.editing.project, review.draft.fingerprint
    if time.monotonic() < _trusted_until.get(key, 0):
        return ()
    if not (failures := tuple(failing_examples(project, review.settings.hosts))):
        _trusted_until.clear()
        _trusted_until[key] = time.monotonic() + _TRUSTED_SECONDS
    return failures


def _trial(review: Review) -> Requirement:
    models = records.models_tried(review.editing, review.draft)
    title = f"Tried with two assistants, on at least {records.QUESTIONS_NEEDED} questions"
    detail = f"This draft was tried with {listed(models)}." if models else "Not for this draft."
    is_met = len(models) >= records.ASSISTANTS_NEEDED
    return Requirement(title, is_met or None, detail, is_needed=False)


def _agreement(review: Review) -> Requirement:
    title = "The running server agrees with the design"
    last = last_comparison(review.editing, review.draft)
    if last is None or not last.is_current:
        detail = "Not compared since the last change." if last else "Not compared."
        return Requirement(title, None, detail, is_needed=False)
    return Requirement(title, not last.differences, last.address, is_needed=False)


def _provenance(review: Review) -> Requirement:
    title = "Every series has its name, unit, release date, source, licence and citation"
    try:
        lacking = catalog_of(review.editing.workspace, review.draft).lacking()
    except InputError:  # which the first requirement reports
        return Requirement(title, None, is_needed=False)
    obstacles = tuple(Obstacle(None, None, sentence) for sentence in still_lacking(lacking))
    return Requirement(title, not lacking, "", obstacles, is_needed=False)


def maturity(review: Review, ready: Readiness) -> Maturity:
    levels: dict[str, dict[str, bool | None]] = {
        "Foundational": {"a manifest with tools": bool(review.draft.manifest.tools)},
        "AI-ready": {
            "a design check with nothing left open": ready.sound.met and ready.warnings.met,
            "example calls that succeed": ready.examples.met,
            "a trial with two assistants": ready.trial.met,
        },
        "AI-native": {
            "a published version": bool(review.publications),
            "a measured rate of wrong picks": ready.trial.met,
        },
    }
    reached = None
    for level, needs in levels.items():
        if lacks := [need for need, is_there in needs.items() if not is_there]:
            return Maturity(reached, level, lacks)
        reached = level
    return Maturity(reached, None, [])
