"""An edition is what can be downloaded: a published version, or the draft marked as a draft."""

from dataclasses import dataclass, replace
from typing import Literal

from manifest_server.manifest import Manifest, Project
from manifest_studio.export.files import as_zip
from manifest_studio.export.ledger import with_ledger
from manifest_studio.export.manifest import Download, manifest_download, with_draft_version
from manifest_studio.export.naming import package_name, semantic_version
from manifest_studio.export.obstacles import obstacles_to_export
from manifest_studio.export.reference import reference_page
from manifest_studio.export.server import bundle_files, server_files
from manifest_studio.review.approvals import Review


@dataclass(frozen=True)
class Edition:
    review: Review

    @property
    def is_draft(self) -> bool:
        return self.review.closed_by is None

    @property
    def file_stem(self) -> str:
        """Returns a name such as statistics-1.2.0, or statistics-1.2.1-draft."""
        document = self.review.numbered_draft.manifest.raw
        manifest = Manifest(with_draft_version(document) if self.is_draft else document)
        return f"{package_name(manifest)}-{semantic_version(manifest)}"

    def can_be_served(self) -> bool:
        return self._passed_the_check or not obstacles_to_export(self._project())

    def server(self) -> bytes:
        return as_zip(with_ledger(server_files(self._project(), not self._passed_the_check)))

    def bundle(self) -> bytes:
        return as_zip(bundle_files(self._project(), not self._passed_the_check))

    def reference_page(self) -> str:
        return reference_page(self._project())

    def manifest(self, syntax: Literal["json", "yaml"]) -> Download:
        return manifest_download(self.review.numbered_draft.manifest.raw, syntax, self.is_draft)

    @property
    def _passed_the_check(self) -> bool:
        """Tells whether it was published from here. Nothing checked what a repository held."""
        publication = self.review.closed_by
        return publication is not None and not publication.is_from_repository

    def _project(self) -> Project:
        project = self.review.editing.workspace.laid_out(self.review.numbered_draft)
        if self.is_draft:
            return replace(project, manifest=with_draft_version(project.manifest))
        return project


def editions(review: Review) -> list[Edition]:
    """Returns the published versions with the latest first, and then the draft if it differs."""
    published = [Edition(review.of_version(publication)) for publication in review.publications]
    return [*published, Edition(review)] if review.has_news else published
