"""Web pages and Word files as Markdown."""

import re
from pathlib import Path
from typing import Any

import mammoth
from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

_NOT_CONTENT = (
    "script, style, noscript, template, svg, nav, button, head, [hidden], [role=navigation], "
    "body > header, body > footer, a.headerlink"
)
_WORD_STYLES = "p[style-name='Title'] => h1:fresh"
_MOST_SPANNED = 100


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """No more than keeps the structure, so that grep still finds REF_AREA."""
        text = re.sub(r"(?m)^(\s*)(#|```|~~~)", r"\1\\\2", text)
        return text.replace("|", r"\|") if parent_tags & {"td", "th"} else text

    def convert_img(self, el: Tag, *_: Any, **__: Any) -> str:
        return f"[Picture: {words}]" if (words := el.get("alt")) else ""


def from_html(html: bytes | str) -> tuple[str, str]:
    """The page's title, and its content without menus and scripts."""
    page = BeautifulSoup(html, "lxml")
    title = page.title.get_text() if page.title and not page.h1 else ""
    for element in page.select(_NOT_CONTENT):
        if not (element.name == "header" and element.h1):
            element.decompose()
    content = page.select_one("main, [role=main]") or page
    title = title or (page.h1.get_text() if page.h1 else "")
    for table in content.select("table"):
        _fill_merged_cells(page, table)
    # Marked, or a footnote's number would become one more digit of the figure before it.
    converter = _Converter(heading_style="atx", sup_symbol="^", table_infer_header=True)
    return title, converter.convert_soup(content)


def from_word(file: Path) -> tuple[str, str]:
    with file.open("rb") as stream:
        no_pictures = mammoth.images.img_element(lambda picture: {})
        return from_html(
            mammoth.convert_to_html(stream, style_map=_WORD_STYLES, convert_image=no_pictures).value
        )


def _fill_merged_cells(page: BeautifulSoup, table: Tag) -> None:
    """Markdown has none, and a missing cell would move each figure under the wrong heading."""
    carried: dict[tuple[int, int], str] = {}
    rows = [row for row in table.select("tr") if row.find_parent("table") is table]
    for number, row in enumerate(rows):
        own, cells = list(row.find_all(["td", "th"], recursive=False)), list[Tag]()
        while own or (number, len(cells)) in carried:
            if (number, len(cells)) in carried:
                cells.append(page.new_tag("td", string=carried.pop((number, len(cells)))))
                continue
            cell = own.pop(0)
            height, width = (_span(cell.attrs.pop(name, "")) for name in ("rowspan", "colspan"))
            for down, across in ((d, a) for d in range(height) for a in range(width) if d or a):
                carried[number + down, len(cells) + across] = cell.get_text(" ")
            cells.append(cell)
        row.extend(cells)


def _span(written: object) -> int:
    return min(int(text), _MOST_SPANNED) or 1 if (text := str(written).strip()).isdecimal() else 1
