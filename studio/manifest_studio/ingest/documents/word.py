"""Converts a Word file to HTML with mammoth, after mending what mammoth would misread."""

import io
import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import mammoth
from defusedxml.ElementTree import fromstring

from manifest_studio.ingest.documents.formulas import on_one_line

_STYLES = "p[style-name='Title'] => h1:fresh"
_TEXTS = r"word/(document\d*|footnotes|endnotes)\.xml"
_MOST_COLUMNS = 63
"""Word's own limit."""


def as_html(file: Path) -> str:
    mended = io.BytesIO()
    with zipfile.ZipFile(file) as original, zipfile.ZipFile(mended, "w") as copy:
        for name in original.namelist():
            content = b"" if "/media/" in name else original.read(name)
            copy.writestr(name, _mend_xml(content) if re.fullmatch(_TEXTS, name) else content)
    no_pictures = mammoth.images.img_element(lambda picture: {})
    return str(mammoth.convert_to_html(mended, style_map=_STYLES, convert_image=no_pictures).value)


def _mend_xml(xml: bytes) -> bytes:
    root = fromstring(xml)
    w = root.tag[: root.tag.index("}") + 1]
    for run in root.findall(f".//{w}r/{w}rPr/{w}vanish/../.."):
        if run.findall(f"{w}rPr/{w}vanish")[0].get(f"{w}val") not in ("0", "false", "off"):
            run[:] = run.findall(f"{w}fldChar")  # a field's start and end must stay in pairs
    for row in root.findall(f".//{w}tr"):
        for skipped in row.findall(f"{w}trPr/{w}gridBefore"):
            for _ in range(min(int(skipped.get(f"{w}val", 0)), _MOST_COLUMNS)):
                row.insert(0, Element(f"{w}tc"))
    for formula in root.findall(".//{*}oMath"):
        text = on_one_line(formula)
        formula.clear()
        formula.tag = f"{w}r"
        SubElement(formula, f"{w}t").text = text
    for display in root.findall(".//{*}oMathPara"):
        display.tag = f"{w}smartTag"  # which mammoth reads as its children alone
    return bytes(tostring(root, encoding="utf-8"))
