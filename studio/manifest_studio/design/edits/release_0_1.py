"""Records the passages that release 0.1 wrote into designs, each with what has taken its place.

That release wrote only English. The earlier passages are a record of it, so never edit them.
"""

from functools import partial

from manifest_server.common.messages import Message, Template
from manifest_studio.design.own_wording import OwnWording

_AREA_INPUT = (
    "A place's name, or its code from the REF_AREA code list. Join several with +, give * for "
    "every area, or a name followed by /* for the areas directly inside it."
)
_BREAKDOWN_INPUT = (
    "A label or a code from the {codelist} code list, for series that have this breakdown. Join "
    "several with +, or give * for all."
)
_SUCCESSORS = {
    "of one series for one area. Returns each period's value and status, with the unit, ": (
        "of one series for one area, several or all. Returns each period's value and status, "
        "with the series' name, unit, caveats, "
    ),
    "Use this when a question asks for a number, after": (
        "Use this when a question asks for a number, a comparison or a ranking, after"
    ),
    "A code from the REF_AREA code list.": _AREA_INPUT,
    "A code from the REF_AREA code list, which {codes} gives.": _AREA_INPUT,
    "A code from the {codelist} code list, for series that have this breakdown.": _BREAKDOWN_INPUT,
    "A code from the {codelist} code list, which {codes} gives, for series that have this "
    "breakdown.": _BREAKDOWN_INPUT,
    "Use this before {figures} when a question names a place or a group, so that you never guess "
    "a code.": (
        "Use this when {figures} does not know a name, or to see which places and groups exist."
    ),
    "2. If the question names a place or a group, get its code from {codes}.\n"
    "3. Get the figures with {figures}.\n"
    "4. Before comparing periods, read the breaks and limits in {metadata}.": (
        "2. Get the figures with {figures}, in one call. Give places and groups by name, several "
        "joined by +, or * for all, and ask for the latest period when the question is about now.\n"
        "3. If a name is not known, look it up with {codes}.\n"
        "4. Read the answer's notice and caveats. Never rank a total among its parts.\n"
        "5. For how a series is defined and measured, read {metadata}."
    ),
}
_ANY_NAMES = dict.fromkeys(("codelist", "codes", "figures", "metadata"), "name")
_WORDINGS = [
    (OwnWording(Message(passage, Template(passage), _ANY_NAMES)), successor)
    for passage, successor in _SUCCESSORS.items()
]


def with_present_wording(text: str) -> str:
    for wording, successor in _WORDINGS:
        text = wording.replace(text, partial(_with_same_names, successor))
    return text


def _with_same_names(successor: str, passage: Message) -> str:
    return successor.format_map(passage.parameters)
