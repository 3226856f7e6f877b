"""Starts new projects in the workspace."""

from manifest_studio.projects.creation import (
    create,
    draft_of,
    editable_manifest,
    ensure_a_project,
    open_manifest,
    replace_manifest,
    start_empty,
    start_from_example,
    start_from_file,
    start_from_template,
    with_questions_read,
)

__all__ = [
    "create",
    "draft_of",
    "editable_manifest",
    "ensure_a_project",
    "open_manifest",
    "replace_manifest",
    "start_empty",
    "start_from_example",
    "start_from_file",
    "start_from_template",
    "with_questions_read",
]
