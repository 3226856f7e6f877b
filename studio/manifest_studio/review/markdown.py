"""Writes people's text into Markdown, where it must read plainly and still render as text."""

import re

from manifest_studio.common.markup import literal, on_one_line

# Git hosts make links of addresses, mentions and issue numbers, whatever is escaped in them.
_LINKED = re.compile(r"((?<!\S)\S*?(?:://|www\.|@\w|#\d)\S*)", re.IGNORECASE)
_MARKUP = re.compile(
    r"""[\\`*<|~$\#]
    | (?<![^\W_])_ | _(?![^\W_])   # inside a word, an underscore is no emphasis
    | &(?=\#?\w+;)                 # an entity
    | (?<=\])[(:] | (?<=\[)\^      # what would make brackets a link or a footnote
    """,
    re.VERBOSE,
)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=>:]))")


def escape_line(line: str) -> str:
    """Returns one line, with only those characters escaped that would become markup."""
    pieces = _LINKED.split(on_one_line(line.strip()))
    text = "".join(
        literal(piece) if position % 2 else _MARKUP.sub(r"\\\g<0>", piece)
        for position, piece in enumerate(pieces)
    )
    return _OPENS_A_BLOCK.sub(r"\1\\", text)


def paragraph(text: str) -> str:
    """Returns a text of several lines as one paragraph, with its line breaks."""
    return "  \n".join(escape_line(line) for line in text.splitlines() if line.strip())
