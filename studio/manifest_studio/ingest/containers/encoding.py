"""Chooses the encoding that a text file is read in."""

import codecs
import re

import charset_normalizer

from manifest_server.common.decoding import NOT_TEXT, encoding_of
from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted

_BEYOND_ASCII = r"[^\x00-\x7f\xa0]"
_LETTER = "[A-Za-zÀ-ÖØ-öø-ÿ]"
_NONSENSE = re.compile(
    rf"{_BEYOND_ASCII}{{4,}}"
    rf"|(?<![A-Za-z\x80-\uffff]){_BEYOND_ASCII}{{2,3}}(?![A-Za-z\x80-\uffff])"
    rf"|{_LETTER}[¡-©«¬®¯±³¶¸¹»-¿‚ƒ„†‡ˆ‰¤]{_LETTER}"
)
"""Matches what another code page looks like in Windows-1252: a long run of accented letters and
symbols, a word that has nothing else, or a symbol in the middle of a word.
"""
_MOST_NONSENSE = 0.1
"""Is a share of the characters beyond ASCII, so that one odd word does not condemn a file."""


class UnreadableEncoding(InputError):
    """Signals that a text file is in an encoding that someone has to name."""

    def __init__(self, message: str, proposal: str = "") -> None:
        super().__init__(message)
        self.proposal = proposal
        """Holds the likeliest encoding, as Python names it. It is empty if none fits."""


def choose_encoding(data: bytes, name: str, named: str = "", is_whole: bool = True) -> str:
    """Returns the encoding of a file that starts with `data`, or checks the one that is named."""
    if named:
        return _check_named_encoding(data, name, named, is_whole)
    if not is_whole and b"\0" not in data:
        # The sample must not end in the middle of a character.
        data = data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1] or data
    elif not is_whole and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    encoding = encoding_of(data)
    if encoding is None or (encoding == "cp1252" and _is_nonsense(data)):
        raise _unreadable_error(data, name, NOT_TEXT)
    return encoding


def ascii_of(start: bytes) -> str:
    """Returns the ASCII in a file's first bytes, which tells its format before its encoding is
    known. A byte order mark and the zeros of UTF-16 are left out."""
    return start.replace(b"\0", b"").decode("ascii", "ignore")


def codec_without_bom(encoding: str) -> str:
    """Returns the codec that also drops a byte order mark."""
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _check_named_encoding(data: bytes, name: str, encoding: str, is_whole: bool) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            tr(
                "{encoding} is not an encoding. Name one such as utf-8, cp1251 or gb18030.",
                encoding=quoted(encoding),
            )
        ) from None
    try:
        codecs.getincrementaldecoder(encoding)().decode(data, final=is_whole)
    except UnicodeError:
        raise _unreadable_error(
            data, name, tr("it is not text in {encoding}", encoding=encoding)
        ) from None
    has_mark = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if has_mark and not codecs.lookup(encoding).name.startswith("utf"):
        raise _unreadable_error(
            data,
            name,
            tr("its first bytes say that it is Unicode, not {encoding}", encoding=encoding),
        )
    return encoding


def _telling_lines(data: bytes) -> bytes:
    lines = (line for line in data.splitlines() if not line.isascii())
    return b"\n".join(list(dict.fromkeys(lines))[:2000])


def _is_nonsense(data: bytes) -> bool:
    text = _telling_lines(data).decode("cp1252")
    runs = (run for run in _NONSENSE.findall(text) if len(set(run)) > 1 and re.search(_LETTER, run))
    return sum(map(len, runs)) > _MOST_NONSENSE * len(re.findall(_BEYOND_ASCII, text))


def _unreadable_error(data: bytes, name: str, cause: str) -> UnreadableEncoding:
    # Rows of figures say nothing about an encoding, and would drown the few words that do.
    sample = data if b"\0" in data else _telling_lines(data)
    guess = charset_normalizer.from_bytes(sample, cp_exclusion=["cp1252", "latin_1"]).best()
    word = guess and re.search(r"\w{0,20}[^\W\x00-\x7f]\w{0,20}", str(guess))
    if not guess or not word:
        return UnreadableEncoding(
            tr('{name} cannot be read: {cause}. Save it as "CSV UTF-8".', name=name, cause=cause)
        )
    return UnreadableEncoding(
        tr(
            "{name} cannot be read: {cause}. In {encoding} it has the word {word}.",
            name=name,
            cause=cause,
            encoding=guess.encoding,
            word=quoted(word[0]),
        ),
        guess.encoding,
    )
