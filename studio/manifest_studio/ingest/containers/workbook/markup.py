"""Streams the XML inside a workbook, element by element."""

import zipfile
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from manifest_server.common.messages import tr

Element: TypeAlias = etree._Element

_BLOCK_BYTES = 1 << 16
_LARGEST_PIECE_BYTES = 30_000_000


def elements(package: zipfile.ZipFile, part: str, *names: str) -> Iterator[Element]:
    """Returns each element of these names as it ends, and then frees it."""
    parser = etree.XMLPullParser(
        tag=[name if "}" in name else f"{{*}}{name}" for name in names],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    pending = 0
    with package.open(part) as stream:
        while block := stream.read(_BLOCK_BYTES):
            parser.feed(block)
            pending += len(block)
            for _, element in parser.read_events():
                pending = 0
                yield element
                element.clear()
                previous = element.getprevious()
                if previous is not None and previous.tag == element.tag:
                    element.getparent().remove(previous)
            if pending > _LARGEST_PIECE_BYTES:
                raise ValueError(
                    tr("a row or a style has over {most} MB", most=_LARGEST_PIECE_BYTES // 10**6)
                )
    parser.close()


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def is_true(text: str | None) -> bool:
    return text in ("1", "true")
