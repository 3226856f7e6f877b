"""Writes a formula from Word or a web page on one line. Its bare letters would turn 1/2 into 12."""

from xml.etree.ElementTree import Element

LEFT_OUT = "[Formula left out]"

# By the local names of MathML and of Office Math, with the parts in the order that both write them.
_SHAPES = {
    **dict.fromkeys(("mfrac", "f"), "({}/{})"),
    **dict.fromkeys(("msub", "munder", "sSub", "limLow"), "{}_{}"),
    **dict.fromkeys(("msup", "sSup"), "{}^{}"),
    **dict.fromkeys(("msubsup", "munderover", "sSubSup"), "{}_{}^{}"),
}
_LETTERS = {"mi", "mn", "mo", "mtext", "t"}
_SEQUENCES = {"math", "mrow", "mstyle", "semantics", "mspace"} | {
    *("oMath", "r", "e", "num", "den", "sub", "sup", "deg", "lim", "func", "fName", "ins")
}
_UNSEEN = {"annotation", "annotation-xml", "bookmarkStart", "bookmarkEnd", "del", "proofErr"}


def on_one_line(formula: Element) -> str:
    """Returns a formula as one line of text. One of an unknown shape is left out whole."""
    try:
        return f"[Formula: {formula.get('alttext') or _write_element(formula)}]"
    except (LookupError, ValueError):
        return LEFT_OUT


def _write_element(element: Element) -> str:
    name = _name(element)
    if name in _LETTERS:
        return (element.text or "").strip()
    shown = (
        child
        for child in element
        if _name(child) not in _UNSEEN and not _name(child).endswith("Pr")
    )
    parts = list(map(_write_element, shown))
    if name in _SEQUENCES:
        return " ".join(filter(None, parts))
    if name == "msqrt" or (name == "rad" and not parts[0]):
        return f"√({' '.join(filter(None, parts))})"
    if name == "d":
        inside = _setting(element, "sepChr", "|").join(parts)
        return f"{_setting(element, 'begChr', '(')}{inside}{_setting(element, 'endChr', ')')}"
    if name == "nary":
        below, above, term = parts
        limits = "".join(
            f"{mark}{_bracket_if_needed(limit)}"
            for mark, limit in (("_", below), ("^", above))
            if limit
        )
        return f"{_setting(element, 'chr', '∫')}{limits} ({term})"
    if _setting(element, "type", "") == "noBar" or element.get("linethickness", "")[:1] == "0":
        raise ValueError("a binomial coefficient is written as a fraction with no bar")
    return _SHAPES[name].format(*map(_bracket_if_needed, parts))


def _bracket_if_needed(part: str) -> str:
    return part if len(part) == 1 or part.isdecimal() else f"({part})"


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _setting(element: Element, name: str, default: str) -> str:
    setting = element.find(f"{{*}}{_name(element)}Pr/{{*}}{name}")
    return default if setting is None else next(iter(setting.attrib.values()), default)
