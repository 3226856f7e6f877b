"""Converts HTML to Markdown."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from defusedxml.ElementTree import ParseError, fromstring
from markdownify import MarkdownConverter

from manifest_studio.ingest.documents.formulas import LEFT_OUT, on_one_line

_NOT_CONTENT = (
    "script, style, noscript, template, svg, nav, button, head, [hidden], [role=navigation], "
    "body > header, body > footer, a.headerlink"
)
_CELLS = ["td", "th"]
_WORDS = re.compile(r"\S")
# Browsers read a page that says ISO-8859-1 as Windows-1252, and its authors rely on that.
_WINDOWS_1252 = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_MOST_SPANNED = 100


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Escapes no more than keeps the structure, so that grep still finds REF_AREA."""
        text = re.sub(r"(?m)^(\s*)(#|```|~~~)", r"\1\\\2", text)
        return text.replace("|", r"\|") if parent_tags & {"td", "th"} else text

    def convert_img(self, el: Tag, *_: Any, **__: Any) -> str:
        return f"[Picture: {words}]" if (words := el.get("alt")) else ""


def from_html(html: bytes | str) -> tuple[str, str]:
    """Returns the page's title, and its content without menus and scripts."""
    page = BeautifulSoup(html, "lxml")
    title = page.title.get_text() if page.title and not page.h1 else ""
    for element in page.select(_NOT_CONTENT):
        if not (element.name == "header" and element.h1):
            element.decompose()
    content = page.select_one("main, [role=main]") or page
    title = title or (page.h1.get_text() if page.h1 else "")
    _as_seen(content)
    for table in content.select("table"):
        _square_up(page, table)
    # Marked, or a footnote's number would become one more digit of the figure before it.
    converter = _Converter(heading_style="atx", sup_symbol="^", table_infer_header=True)
    return title.translate(_WINDOWS_1252), converter.convert_soup(content).translate(_WINDOWS_1252)


def _as_seen(content: Tag) -> None:
    """Rewrites a page's content as a reader sees it.

    Unseen sort keys, styled footnote marks and formulas would all add digits to a figure.
    """
    for formula in content.select("math"):
        try:
            formula.replace_with(on_one_line(fromstring(str(formula))))
        except ParseError:  # HTML allows names that XML does not
            formula.replace_with(LEFT_OUT)
    for element in content.select("[style]"):
        style = "".join(str(element["style"]).lower().split())
        if "display:none" in style:
            element.extract()
        elif "visibility:hidden" in style:
            element.clear()
        elif element.name == "span" and (place := re.search("vertical-align:(su[pb])", style)):
            element.name = place[1]
    for lowered in content.select("sub"):
        if (before := lowered.find_previous(string=True)) and before[-1:].isdigit():
            lowered.insert(0, "_")  # only here, so that CO2 can still be searched for


def _square_up(page: BeautifulSoup, table: Tag) -> None:
    # markdownify rules off the header only if nothing stands before its row.
    for preamble in table.find_all(["caption", "colgroup", "col"], recursive=False):
        table.insert_before(page.new_tag("p", string=preamble.extract().get_text(" ")))
    for line_break in table.select(":is(td, th) :is(br, p, div, li)"):
        _keep_figures_apart(line_break)
    _fill_merged_cells(page, table)


def _keep_figures_apart(line_break: Tag) -> None:
    """Puts a semicolon before a line break that stands between two numbers in a cell.

    A cell becomes one line, on which 1 above 200 would be read as 1 200.
    """
    before, after = line_break.find_previous(string=_WORDS), line_break.find_next(string=_WORDS)
    if not before or not after or before.find_parent(_CELLS) is not after.find_parent(_CELLS):
        return
    if before.strip()[-1].isdigit() and after.strip()[0].isdigit():
        before.replace_with(f"{before.rstrip()};")


def _fill_merged_cells(page: BeautifulSoup, table: Tag) -> None:
    """Repeats merged cells, which Markdown lacks.

    A missing cell would shift the figures after it.
    """
    carried: dict[tuple[int, int], str] = {}
    rows = [row for row in table.select("tr") if row.find_parent("table") is table]
    for number, row in enumerate(rows):
        unplaced, cells = list(row.find_all(_CELLS, recursive=False)), list[Tag]()
        while unplaced or (number, len(cells)) in carried:
            if (number, len(cells)) in carried:
                cells.append(page.new_tag("td", string=carried.pop((number, len(cells)))))
                continue
            cell = unplaced.pop(0)
            height, width = (_span(cell.attrs.pop(name, "")) for name in ("rowspan", "colspan"))
            for down, across in ((d, a) for d in range(height) for a in range(width) if d or a):
                carried[number + down, len(cells) + across] = cell.get_text(" ")
            cells.append(cell)
        row.extend(cells)


def _span(written: object) -> int:
    return min(int(text), _MOST_SPANNED) or 1 if (text := str(written).strip()).isdecimal() else 1
