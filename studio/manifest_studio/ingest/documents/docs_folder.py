"""Converts the documents of one load, and gives each its place in docs/."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from manifest_server.common.errors import InputError
from manifest_server.common.words import counted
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
    """These are the files that a load would write to docs/, with a report on them."""

    files: dict[str, bytes] = field(default_factory=dict)
    """This is keyed by path in docs/."""
    lines: list[str] = field(default_factory=list)
    """There is one for each document."""
    remarks: list[str] = field(default_factory=list)
    """This is what was left out, with why."""
    sections: int = 0

    def summary(self) -> str:
        return f"{counted(len(self.lines), 'document')}, with {counted(self.sections, 'section')}."


def members_of(files: Mapping[str, Path], scratch: Path) -> dict[str, Path]:
    """Returns the files by their place in docs/, with each archive replaced by its members."""
    return {
        place_in_docs(inner, name, is_alone=len(files) == 1): member
        for name, file in files.items()
        for inner, member in unpack(file, name, scratch).items()
    }


def place_in_docs(name: str, container: str, is_alone: bool) -> str:
    """A folder or an archive that is loaded alone is docs/ itself."""
    if (inside := name.removeprefix(f"{container}/")) == name:
        return name
    return inside if is_alone else f"{container.removesuffix('.zip')}/{inside}"


def convert_documents(
    files: Mapping[str, Path], docs: Path, tell: Callable[[str], None] = lambda name: None
) -> ConvertedDocuments:
    """Converts the files, and writes nothing. One that cannot be read is reported and skipped."""
    shelf = _DocsFolder(docs)
    # Markdown goes first, because it keeps its name whatever else wants that.
    for name in sorted(files, key=lambda name: (not name.lower().endswith(MARKDOWN), name)):
        tell(name)
        try:
            # A Mac writes é as two characters, which no one's typed path would match.
            shelf.add(unicodedata.normalize("NFC", name), files[name])
        except InputError as error:
            shelf.done.remarks.append(str(error))
        if shelf.size() > MOST_BYTES:
            raise InputError(f"The documents would be over {MOST_BYTES // 10**6} MB together.")
    if not shelf.done.files:
        raise InputError(" ".join(shelf.done.remarks[:10]) or f"There is no {DOCUMENT_KINDS} file.")
    return shelf.done


class _DocsFolder:
    """This is docs/ as it would be once the converted documents were written."""

    def __init__(self, docs: Path) -> None:
        self.done = ConvertedDocuments()
        self._present = {path[1:]: file for path, file in document_files(docs).items()}
        self._sizes = {path: file.stat().st_size for path, file in self._present.items()}

    def size(self) -> int:
        return sum(self._sizes.values())

    def add(self, name: str, file: Path) -> None:
        own = _safe_path(name)
        is_markdown = own.suffix.lower() in MARKDOWN
        path = self._spelt(own.as_posix()) if is_markdown else self._place_of(own, name)
        if path in self.done.files:
            raise InputError(f"{name} would have the same name as another, {path}. Rename it.")
        twin = path.removesuffix(".md") + ".json"
        made = convert_file(name, file, PurePosixPath(twin).name)
        earlier = self._content(path)
        source = source_of(earlier or b"")
        if earlier and source and source != source_of(made.markdown):  # it gives way to Markdown
            self._put(_safe_path(f"{own.parent}/{source}.md").as_posix(), earlier)
            earlier = None
        self._put(path, made.markdown)
        if made.json_twin:
            self._put(twin, made.json_twin)
        count = len(outline_of(path, made.markdown.decode()).sections) * path.lower().endswith(
            SEARCHED
        )
        state = (
            "new" if earlier is None else "unchanged" if earlier == made.markdown else "replaced"
        )
        self.done.lines.append(f"{path}: {counted(count, 'section')}, {state}.")
        self.done.remarks += filter(None, [made.remark])
        self.done.sections += count

    def _place_of(self, own: PurePosixPath, name: str) -> str:
        """report.pdf becomes report.md, unless that is another file's."""
        short, long = (self._spelt(f"{stem}.md") for stem in (own.with_suffix(""), own))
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
            for depth, (theirs, ours) in enumerate(zip(known, parts, strict=False)):
                if theirs.casefold() != ours.casefold():
                    break
                parts[depth] = theirs
        return "/".join(parts)

    def _content(self, path: str) -> bytes | None:
        if path in self.done.files or path not in self._present:
            return self.done.files.get(path)
        return self._present[path].read_bytes()

    def _put(self, path: str, content: bytes) -> None:
        self.done.files[path], self._sizes[path] = content, len(content)


def _safe_path(name: str) -> PurePosixPath:
    """Returns a path that stays inside docs/ and is fit for every system."""
    parts = [part for part in re.split(r"[/\\]", name) if part.strip(". ")] or ["document"]
    fitted = (PurePosixPath(re.sub(_UNFIT_FOR_A_NAME, "-", part)) for part in parts)
    return PurePosixPath(
        *((part.stem[:_LONGEST_NAME] + part.suffix[:10]).rstrip(". ") or "-" for part in fitted)
    )
