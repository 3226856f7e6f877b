"""Converts the documents of one load, and gives each its place in docs/."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr, trn
from manifest_server.sources.documents.files import MOST_BYTES, SEARCHED, document_files
from manifest_server.sources.documents.sections import outline_of
from manifest_studio.ingest.containers import unpack
from manifest_studio.ingest.documents.conversion import (
    DOCUMENT_KINDS,
    MARKDOWN,
    convert_file,
    source_of,
)

_UNFIT_FOR_A_NAME = r'[<>:"|?*\x00-\x1f]|^\.|[. ]$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))'
_LONGEST_NAME = 80


@dataclass
class ConvertedDocuments:
    """Holds the files that a load would write to docs/, with a report on them."""

    files: dict[str, bytes] = field(default_factory=dict)
    """Holds each file's content, by its path in docs/."""
    lines: list[str] = field(default_factory=list)
    """There is one for each document."""
    remarks: list[str] = field(default_factory=list)
    """They say what was left out, and why."""
    sections: int = 0

    def summary(self) -> str:
        return trn(
            "{count:,} document, with {sections}.",
            "{count:,} documents, with {sections}.",
            len(self.lines),
            sections=_count_of_sections(self.sections),
        )


def _count_of_sections(count: int) -> str:
    return trn("{count:,} section", "{count:,} sections", count)


def members_of(files: Mapping[str, Path], scratch: Path) -> dict[str, Path]:
    """Returns the files by their place in docs/, with each archive replaced by its members."""
    return {
        place_in_docs(inner, name, is_alone=len(files) == 1): member
        for name, file in files.items()
        for inner, member in unpack(file, name, scratch).items()
    }


def place_in_docs(name: str, container: str, is_alone: bool) -> str:
    """Returns a file's path in docs/.

    A folder or an archive that is loaded alone is docs/ itself.
    """
    if (inside := name.removeprefix(f"{container}/")) == name:
        return name
    return inside if is_alone else f"{container.removesuffix('.zip')}/{inside}"


def convert_documents(
    files: Mapping[str, Path], docs: Path, tell: Callable[[str], None] = lambda name: None
) -> ConvertedDocuments:
    """Converts the files, and writes nothing. One that cannot be read is reported and skipped."""
    folder = _DocsFolder(docs)
    # Markdown goes first, because it keeps its name whatever else wants that.
    for name in sorted(files, key=lambda name: (not name.lower().endswith(MARKDOWN), name)):
        tell(name)
        try:
            # A Mac writes é as two characters, which no one's typed path would match.
            folder.add(unicodedata.normalize("NFC", name), files[name])
        except InputError as error:
            folder.converted.remarks.append(str(error))
        if folder.size() > MOST_BYTES:
            raise InputError(
                tr("The documents would be over {most} MB together.", most=MOST_BYTES // 10**6)
            )
    if not folder.converted.files:
        nothing = tr("There is no {formats} file.", formats=DOCUMENT_KINDS)
        raise InputError(sentences(*folder.converted.remarks[:10]) or nothing)
    return folder.converted


class _DocsFolder:
    """Shows docs/ as it would be once the converted documents were written."""

    def __init__(self, docs: Path) -> None:
        self.converted = ConvertedDocuments()
        self._present = {path[1:]: file for path, file in document_files(docs).items()}
        self._sizes = {path: file.stat().st_size for path, file in self._present.items()}

    def size(self) -> int:
        return sum(self._sizes.values())

    def add(self, name: str, file: Path) -> None:
        source_path = _safe_path(name)
        is_markdown = source_path.suffix.lower() in MARKDOWN
        path = (
            self._spelt(source_path.as_posix())
            if is_markdown
            else self._place_of(source_path, name)
        )
        if path in self.converted.files:
            raise InputError(
                tr(
                    "{name} would have the same name as another, {path}. Rename it.",
                    name=name,
                    path=path,
                )
            )
        twin = path.removesuffix(".md") + ".json"
        document = convert_file(name, file, PurePosixPath(twin).name)
        earlier = self._content(path)
        source = source_of(earlier or b"")
        if (
            earlier and source and source != source_of(document.markdown)
        ):  # it gives way to Markdown
            self._put(_safe_path(f"{source_path.parent}/{source}.md").as_posix(), earlier)
            earlier = None
        self._put(path, document.markdown)
        if document.json_twin:
            self._put(twin, document.json_twin)
        is_searched = path.lower().endswith(SEARCHED)
        count = len(outline_of(path, document.markdown.decode()).sections) if is_searched else 0
        sections = _count_of_sections(count)
        if earlier is None:
            line = tr("{path}: {sections}, new.", path=path, sections=sections)
        elif earlier == document.markdown:
            line = tr("{path}: {sections}, unchanged.", path=path, sections=sections)
        else:
            line = tr("{path}: {sections}, replaced.", path=path, sections=sections)
        self.converted.lines.append(line)
        self.converted.remarks += filter(None, [document.remark])
        self.converted.sections += count

    def _place_of(self, source_path: PurePosixPath, name: str) -> str:
        """Returns report.md for report.pdf, or report.pdf.md if that name is another file's."""
        short, long = (
            self._spelt(f"{stem}.md") for stem in (source_path.with_suffix(""), source_path)
        )
        is_ours = source_of(self._content(short) or b"") == " ".join(
            PurePosixPath(name).name.split()
        )
        is_free = self._content(short) is None and self._content(long) is None
        return short if is_ours or is_free else long

    def _spelt(self, path: str) -> str:
        """Spells a path as an existing document or folder does, since Windows ignores case."""
        if same := next(
            (existing for existing in self._sizes if existing.casefold() == path.casefold()), None
        ):
            return same
        folder, _, name = path.rpartition("/")
        return f"{self._folder_spelt(folder)}/{name}" if folder else path

    def _folder_spelt(self, folder: str) -> str:
        parts = folder.split("/")
        for known in (existing.split("/")[:-1] for existing in self._sizes):
            for depth, (known_part, part) in enumerate(zip(known, parts, strict=False)):
                if known_part.casefold() != part.casefold():
                    break
                parts[depth] = known_part
        return "/".join(parts)

    def _content(self, path: str) -> bytes | None:
        if path in self.converted.files or path not in self._present:
            return self.converted.files.get(path)
        return self._present[path].read_bytes()

    def _put(self, path: str, content: bytes) -> None:
        self.converted.files[path], self._sizes[path] = content, len(content)


def _safe_path(name: str) -> PurePosixPath:
    """Returns a path that stays inside docs/ and is fit for every system."""
    parts = [part for part in re.split(r"[/\\]", name) if part.strip(". ")] or ["document"]
    fitted = (PurePosixPath(re.sub(_UNFIT_FOR_A_NAME, "-", part)) for part in parts)
    return PurePosixPath(
        *((part.stem[:_LONGEST_NAME] + part.suffix[:10]).rstrip(". ") or "-" for part in fitted)
    )
