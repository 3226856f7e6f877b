"""Input past a stated limit is refused, by a process with little memory and processor time."""

import gzip
import io
import json
import subprocess
import zipfile

import pytest

from tests.support import STUDIO, sample_documents

resource = pytest.importorskip("resource", reason="needs POSIX to cap a process")

MOST_MEMORY, MOST_PROCESSOR_SECONDS = 1 << 30, 30


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def claiming(size, archive):
    """The archive with each member's unpacked size overstated in its directory."""
    parts = archive.split(b"PK\x01\x02")
    sized = (part[:20] + size.to_bytes(4, "little") + part[24:] for part in parts[1:])
    return b"PK\x01\x02".join([parts[0], *sized])


def laughs():
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return "".join(["openapi: 3.0.0\na0: &a0 x\n", *levels]).encode()


def repeated_cells():
    names = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<t:table-cell t:number-columns-repeated="1000" o:value-type="float" o:value="1"/>'
    row = f'<t:table-row t:number-rows-repeated="1000000">{cell}</t:table-row>'
    body = f'<o:body><o:spreadsheet><t:table t:name="S">{row}</t:table></o:spreadsheet></o:body>'
    root = f'o:document-content xmlns:o="{names}:office:1.0" xmlns:t="{names}:table:1.0"'
    content = f"<{root}>{body}</o:document-content>"
    return zipped(
        {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content}
    )


def long_word_file():
    with zipfile.ZipFile(io.BytesIO(sample_documents.word())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped(members | {"word/document.xml": b"<a/>" * 8_000_000})


CASES = {
    "large.json": ("check", lambda: json.dumps("x" * 11_000_000).encode(), "larger than 10 MB"),
    "deep.json": ("check", lambda: b"[" * 10**6, "64 levels"),
    "deep.yaml": ("check", lambda: b"a: " + b"[" * 10**6, "64 levels"),
    "many.json": ("check", lambda: b"[" + b"0," * 10**6 + b"0]", "500,000 values"),
    "aliases.yaml": ("check", laughs, "500,000 values"),
    "api.yaml": ("import", laughs, "500,000 values"),
    "deep.py": ("import", lambda: b"def f(a=" + b"(" * 10**5, "deep.py"),
    "notes.yaml": ("load", laughs, "500,000 values"),
    "many.zip": ("load", lambda: zipped({f"{n}.csv": "" for n in range(2001)}), "2,000 files"),
    "bomb.zip": ("load", lambda: claiming(2**31, zipped({"a.csv": "", "b.csv": ""})), "4,000 MB"),
    "line.csv.gz": ("load", lambda: gzip.compress(b"a,b\n" + b"1," * 10**8, 1), "line 2"),
    "cell.csv": ("load", lambda: b"year,value,note\n2020,1," + b"x" * 140_000, "131,072"),
    "repeated.ods": ("load", repeated_cells, "20 million cells"),
    "long.docx": ("load", long_word_file, "30 MB"),
    "long.html": ("load", lambda: b"<p>" * 11_000_000, "30 MB"),
    "deep.html": ("load", lambda: b"<div>" * 10**5 + b"words", "nested too deeply"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_PROCESSOR_SECONDS, MOST_PROCESSOR_SECONDS))


@pytest.mark.thorough
@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_with_the_limit(name, example, tmp_path):
    command, make, limit = CASES[name]
    (file := tmp_path / name).write_bytes(make())
    arguments = {"check": [file], "import": [file, "-o", tmp_path / "new"], "load": [example, file]}
    result = subprocess.run(
        [*STUDIO, command, *arguments[command]], preexec_fn=cap, capture_output=True, text=True
    )
    assert (result.returncode, limit in result.stderr) == (2, True), result.stderr[-500:]
