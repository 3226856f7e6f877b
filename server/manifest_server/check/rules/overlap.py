"""Tools that overlap."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from manifest_server.check.prose import opening_word, stems, verb_of, words_of
from manifest_server.check.rule import SOUND_DESCRIPTION, ManifestNames, Problem, Severity, rule
from manifest_server.check.sentences import split_sentences
from manifest_server.common.messages import tr
from manifest_server.common.values import as_object
from manifest_server.common.words import quoted
from manifest_server.manifest import Manifest, Tool, listed_words

_SAME_WORDING = 0.8
_SEARCH = {"name": "search_series", "description": SOUND_DESCRIPTION}


class _Profile(NamedTuple):
    name: str
    purpose: tuple[str, ...]
    """Its name's words, which are the same for get_observations and fetch_observations_v2."""
    writing_verb: str | None
    in_name: frozenset[str]
    in_opening: frozenset[str]
    wording: frozenset[str]
    sketch: int
    """A bit for each word. Two differ in no more bits than their wordings do in words."""


@lru_cache(maxsize=1024)
def _profile(name: str, description: str) -> _Profile:
    verb, *rest = [
        word
        for word in words_of(name)
        if word not in listed_words("version") and not re.fullmatch(r"v\d+", word)
    ] or [""]
    if verb in listed_words("plain_reading_verb", "searching_verb"):
        verb = "get" if verb in listed_words("plain_reading_verb") else "search"
    writing_verb = verb_of(opening_word(description), listed_words("writing_verb"))
    opening = stems("".join(split_sentences(description)[:1]))
    wording = stems(description)
    sketch = sum({1 << hash(stem) % 240 for stem in wording})
    return _Profile(
        name, (verb, *rest), writing_verb, stems(" ".join((verb, *rest))), opening, wording, sketch
    )


@rule(
    Manifest,
    "tools-overlap",
    Severity.WARNING,
    tr("Two tools are hard to tell apart"),
    why=tr("A model that cannot see the difference picks between them by chance."),
    bad={"tools": [_SEARCH, {**_SEARCH, "name": "list_topics"}]},
    good={"tools": [_SEARCH]},
)
def tools_overlap(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    tools = manifest.tools
    profiles = [_profile(tool.name, tool.description) for tool in tools]
    by_purpose: dict[tuple[str, ...], _Profile] = {}
    by_contract: dict[str, _Profile] = {}
    for tool, profile, alike in zip(tools, profiles, _earlier_lookalikes(profiles), strict=True):
        namesake = by_purpose.setdefault(profile.purpose, profile)
        double = (
            by_contract.setdefault(contract, profile) if (contract := _contract(tool)) else profile
        )
        if twin := next((other for other in alike if not _are_a_family(profile, other)), None):
            path = (*tool.path, "description")
            detail = tr(
                "this description is nearly that of {other}. Say what is different here.",
                other=twin.name,
            )
            yield Problem(path, detail, explains=(path,))
        elif namesake.name != profile.name:
            detail = tr(
                "{name} means the same as {other}. Merge or rename them.",
                name=quoted(profile.name),
                other=namesake.name,
            )
            yield Problem((*tool.path, "name"), detail)
        elif double.name != profile.name and not _are_a_family(profile, double):
            detail = tr("it takes and gives the same as {other}. Merge them.", other=double.name)
            yield Problem((*tool.path, "name"), detail, explains=((*tool.path, "description"),))


def _contract(tool: Tool) -> str:
    """Returns a tool's inputs, outputs and example as one text, or "" if it lists no outputs."""
    outputs = tool.raw.get("outputs")
    if not outputs or outputs == ["result"]:  # the Python SDK's wrapper around any plain answer
        return ""
    return f"{[*as_object(tool.raw.get('inputs'))]}{outputs}{tool.example}"


def _earlier_lookalikes(profiles: list[_Profile]) -> Iterator[list[_Profile]]:
    """Yields for each profile the earlier ones whose description is nearly the same."""
    sketches = [profile.sketch for profile in profiles]
    for index, profile in enumerate(profiles):
        # Sketches rule out nearly all pairs quickly: 100 tools make 5,000 at each key press.
        apart = list(map(int.bit_count, map(profile.sketch.__xor__, sketches[:index])))
        most = len(profile.wording) * (1 - _SAME_WORDING) / _SAME_WORDING + 0.5
        if min(apart, default=0) > most:
            yield []
        else:
            close = (profiles[other] for other in range(index) if apart[other] <= most)
            yield [other for other in close if _is_same_wording(profile, other)]


def _is_same_wording(profile: _Profile, other: _Profile) -> bool:
    return len(profile.wording & other.wording) >= max(
        3, _SAME_WORDING * len(profile.wording | other.wording)
    )


def _are_a_family(profile: _Profile, other: _Profile) -> bool:
    """Tells whether two tools are alike by design.

    Each then opens with its own verb, or with the word that sets its name apart.
    """
    return profile.writing_verb != other.writing_verb or (
        _stands_out(profile, other) and _stands_out(other, profile)
    )


def _stands_out(profile: _Profile, other: _Profile) -> bool:
    return any(
        stem in profile.in_opening and stem not in other.in_opening
        for stem in profile.in_name - other.in_name
    )
