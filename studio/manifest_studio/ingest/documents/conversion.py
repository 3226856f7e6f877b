"""Converts one file to the Markdown that docs/ keeps."""

import re
import textwrap
import unicodedata
import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from manifest_server.common import git_lfs
from manifest_server.common.decoding import NOT_TEXT, decode_text
from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.values import as_object
from manifest_server.common.words import listed
from manifest_server.manifest import parse_document, write_json
from manifest_server.sources.documents.sections import LONGEST_SECTION
from manifest_studio.ingest.documents.formulas import LEFT_OUT
from manifest_studio.ingest.documents.openapi import from_openapi

MOST_FILE_BYTES = 100_000_000
MOST_PAGE_BYTES = 30_000_000
"""Limits text and markup, which are parsed whole."""

MARKDOWN = (".md", ".markdown", ".mdx")
OPENAPI = (".json", ".yaml", ".yml")
CONVERTIBLE = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".txt", ".text", ".rst")
NEED_SAVING_AGAIN = (".doc", ".odt", ".rtf", ".pptx")
DOCUMENT_KINDS = tr("Markdown, text, HTML, Word (.docx), PDF or OpenAPI")


class ConvertedFile(NamedTuple):
    """Holds a file as Markdown, with an OpenAPI document's JSON and a remark on anything lost."""

    markdown: bytes
    json_twin: bytes = b""
    remark: str = ""


def convert_file(name: str, file: Path, twin: str) -> ConvertedFile:
    """Converts a document to Markdown.

    `twin` is the name under which an OpenAPI document's JSON will stand.
    """
    suffix = PurePosixPath(name).suffix.lower()
    most = MOST_FILE_BYTES if suffix in (".pdf", ".docx") else MOST_PAGE_BYTES
    if suffix not in (*MARKDOWN, *OPENAPI, *CONVERTIBLE):
        refusal = tr("{name} is not {formats}.", name=name, formats=DOCUMENT_KINDS)
        advice = tr("Save it as Word (.docx) or PDF.") if suffix in NEED_SAVING_AGAIN else ""
        raise InputError(sentences(refusal, advice))
    if file.stat().st_size > most:
        raise InputError(
            tr("{name} is larger than {most} MB. Split it.", name=name, most=most // 10**6)
        )
    with file.open("rb") as stream:
        git_lfs.refuse_pointer(stream.read(git_lfs.START_BYTES), name)
    if suffix in MARKDOWN:
        return ConvertedFile(_text(name, file).encode())
    if suffix in OPENAPI:
        return _openapi(name, file, twin)
    if suffix in (".txt", ".text", ".rst"):
        return ConvertedFile(_document(name, "", _text(name, file)))
    try:
        return _pdf(name, file) if suffix == ".pdf" else _page(name, file, suffix == ".docx")
    except InputError:
        raise
    except RecursionError:
        raise InputError(tr("{name} is nested too deeply to be converted.", name=name)) from None
    except Exception:  # the converters raise whatever their parsers do
        raise InputError(
            tr(
                "{name} cannot be opened: it is damaged, locked with a password, or not a "
                "{suffix} file.",
                name=name,
                suffix=suffix,
            )
        ) from None


def source_of(markdown: bytes) -> str | None:
    """Returns the name of the file that it was converted from."""
    match = re.match(rb"---\r?\nconverted_from: (.*?)\r?\n", markdown)
    try:
        return match and str(yaml.load(match[1], yaml.BaseLoader))
    except yaml.YAMLError:
        return None


def _text(name: str, file: Path) -> str:
    if (text := decode_text(file.read_bytes())) is None or "\0" in text:
        raise InputError(tr("{name} cannot be read: {cause}.", name=name, cause=NOT_TEXT))
    if not text.strip():
        raise InputError(tr("{name} is empty.", name=name))
    return text


def _openapi(name: str, file: Path, twin: str) -> ConvertedFile:
    versions = [("info", "version"), ("openapi",), ("swagger",)]
    document = as_object(parse_document(file.read_bytes(), name, lambda _: versions).value)
    if not {"openapi", "swagger"} & document.keys():
        raise InputError(tr("{name} is not an OpenAPI document.", name=name))
    markdown = _document(name, *from_openapi(document, twin), kind="api reference")
    return ConvertedFile(markdown, write_json(document).encode())


def _page(name: str, file: Path, is_word: bool) -> ConvertedFile:
    from manifest_studio.ingest.documents import pages, word  # slow to import, as is pdf

    if is_word:
        with zipfile.ZipFile(file) as archive:
            parts = [member for member in archive.infolist() if "/media/" not in member.filename]
        if sum(member.file_size for member in parts) > MOST_PAGE_BYTES:
            raise InputError(
                tr(
                    "{name} has over {most} MB of text. Split it.",
                    name=name,
                    most=MOST_PAGE_BYTES // 10**6,
                )
            )
    title, body = pages.from_html(word.as_html(file) if is_word else file.read_bytes())
    if not body.strip():
        raise InputError(tr("{name} has no text.", name=name))
    lost = body.count(LEFT_OUT)
    remark = trn(
        "{name} has {count:,} formula that cannot be written on one line, left out.",
        "{name} has {count:,} formulas that cannot be written on one line, left out.",
        lost,
        name=name,
    )
    return ConvertedFile(_document(name, title, body), remark=remark if lost else "")


def _pdf(name: str, file: Path) -> ConvertedFile:
    from manifest_studio.ingest.documents.pdf import from_pdf

    body, blank = from_pdf(file, name)
    if not body:
        raise InputError(
            tr(
                "{name} has no text: it seems to be a scan. Bring the file that it was printed "
                "from, or put it through text recognition (OCR) first.",
                name=name,
            )
        )
    remark = trn(
        "{name} has {count:,} page with no text, perhaps scanned: {pages}.",
        "{name} has {count:,} pages with no text, perhaps scanned: {pages}.",
        len(blank),
        name=name,
        pages=listed(map(str, blank)),
    )
    return ConvertedFile(_document(name, "", body), remark=remark if blank else "")


def _document(name: str, title: str, body: str, kind: str = "") -> bytes:
    front_matter = {"converted_from": PurePosixPath(name).name, "title": title, "type": kind}
    facts = {key: " ".join(value.split()) for key, value in front_matter.items() if value.strip()}
    front = yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=10**6)
    # A section can end only where a line does.
    lines = (
        line if len(line) <= LONGEST_SECTION else textwrap.fill(line, 500, break_on_hyphens=False)
        for line in body.strip("\r\n").splitlines()
    )
    whole = "\n".join([f"---\n{front}---\n", *lines, ""])
    return unicodedata.normalize("NFC", whole).encode(errors="replace")
