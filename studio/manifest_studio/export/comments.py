"""Carries people's comments from one YAML text into the next.

Each comment is tied to the entry that it stands above or beside. Libraries that round-trip YAML tie
it to the entry before, and so drop it when that one is removed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from manifest_server.common.errors import InputError
from manifest_server.common.messages import trn
from manifest_server.common.values import JsonPath, as_object, pointer, same_json, value_at
from manifest_server.common.words import printable
from manifest_server.manifest import ParsedDocument, parse_document

_COMMENT = re.compile("#[^\r\n\x85\u2028\u2029]*")


class _Comment(NamedTuple):
    text: str
    path: JsonPath | None
    """This leads to its entry. It is empty above the first entry, and None below the last."""
    is_beside: bool


def with_comments_of(earlier: bytes, text: str) -> str:
    """Gives `text` the comments of `earlier`. Those whose entries are gone move to the end."""
    old, new = _parsed(earlier), _parsed(text.encode())
    lines, ending = text.split("\n")[:-1], []
    above: defaultdict[int, list[str]] = defaultdict(list)
    for comment in _comments(old):
        if comment.path is None:
            ending.append(comment.text)
        elif (path := _path_in_new_text(comment.path, old, new)) is None:
            ending.append(f"{comment.text} (was at {printable(pointer(comment.path))})")
        elif comment.is_beside:
            lines[new.line_of(path) - 1] += f"  {comment.text}"
        else:
            above[new.line_of(path) - 1].append(comment.text)
    for number, comments in above.items():
        indent = " " * (len(lines[number]) - len(lines[number].lstrip(" ")))
        lines[number] = "".join(f"{indent}{comment}\n" for comment in comments) + lines[number]
    return "\n".join([*lines, *ending, ""])


def comments_warning(data: bytes, file_name: str) -> str:
    """Returns a warning for whoever opens a manifest with comments, or else an empty text."""
    try:
        count = len(list(_comments(parse_document(data, file_name, lambda _: ()))))
    except (InputError, yaml.YAMLError):  # JSON need not be YAML, and opening reports the rest
        return ""
    if not count:
        return ""
    return trn(
        "{file} has {count:,} comment, written after a # sign. The studio does not keep comments, "
        "so keep your own copy of the file.",
        "{file} has {count:,} comments, written after a # sign. The studio does not keep comments, "
        "so keep your own copy of the file.",
        count,
        file=file_name,
    )


def _parsed(data: bytes) -> ParsedDocument:
    return parse_document(data, "a.yaml", lambda _: ())


def _comments(document: ParsedDocument) -> Iterator[_Comment]:
    text = document.text
    entries = sorted(
        (path for path in document.offsets if path), key=lambda path: document.offsets[path]
    )
    for match in _comment_matches(text):
        before = [path for path in entries if document.offsets[path] < match.start()]
        is_beside = bool(text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip())
        if not before:
            yield _Comment(match[0].rstrip(), (), False)
        elif is_beside:
            yield _Comment(match[0].rstrip(), before[-1], True)
        else:
            yield _Comment(match[0].rstrip(), next(iter(entries[len(before) :]), None), False)


def _comment_matches(text: str) -> Iterator[re.Match[str]]:
    """A # sign starts a comment wherever it is not part of a token."""
    position = 0
    for token in yaml.scan(text, Loader=yaml.BaseLoader):
        start = token.start_mark.index
        if getattr(token, "style", None) in ("|", ">"):  # its first line may end in a comment
            start = f"{text}\n".index("\n", start)
        yield from _COMMENT.finditer(text, position, start)
        position = max(position, token.end_mark.index)


def _path_in_new_text(path: JsonPath, old: ParsedDocument, new: ParsedDocument) -> JsonPath | None:
    """Returns the entry's path in the new text. A renamed one is known by its unchanged value."""
    followed: JsonPath = ()
    for depth, step in enumerate(path):
        if (*followed, step) not in new.offsets:
            old_value = value_at(old.value, path[: depth + 1])
            renamed = [
                key
                for key, value in as_object(value_at(new.value, followed)).items()
                if (*path[:depth], key) not in old.offsets and same_json(value, old_value)
            ]
            if len(renamed) != 1:
                return None
            step = renamed[0]
        followed = (*followed, step)
    return followed
