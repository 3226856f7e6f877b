"""Codes that two texts write differently."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from manifest_server.check.codes import CodeUse, spelling_of
from manifest_server.check.design import DesignSummary
from manifest_server.check.rule import ManifestNames, Problem, Severity, rule
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import nearest_spellings, quoted

_SHORTEST_STEM = 3
_NEARLY_THE_SAME = 0.85
_MOST_COMPARED = 20


def _example_tools(*descriptions: str) -> JsonObject:
    tools = zip(("get_figures", "list_areas"), descriptions, strict=True)
    return {"tools": [{"name": name, "description": text} for name, text in tools]}


@rule(
    DesignSummary,
    "codes-disagree",
    Severity.WARNING,
    tr("Two texts give different codes for one thing"),
    why=tr("At most one of them works, and a model cannot know which."),
    bad=_example_tools(
        tr("Give NAT for the whole country."), tr("For the national total, use TOT.")
    ),
    good=_example_tools(
        tr("Give NAT for the whole country."), tr("For the national total, use NAT.")
    ),
)
def codes_disagree(design: DesignSummary, _: ManifestNames) -> Iterator[Problem]:
    yield from _rival_codes(tuple(use for summary in design.texts for use in summary.codes))


def _shortest_forms(codes: set[str]) -> dict[str, str]:
    """Maps each code to a shorter one that differs in one word, which is cut or misspelt.

    So LF_UNEMPLOYED_PCT gives LF_UNEMP_PCT.
    """
    forms: dict[str, str] = {}
    seen: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    for code in sorted(codes, key=lambda code: (len(code), code)):
        parts = code.split("_")
        for number, part in enumerate(parts if len(parts) > 1 else ()):
            if part.isalpha() and len(part) >= _SHORTEST_STEM:
                frame = (*parts[:number], part[0], *parts[number + 1 :])
                for other, other_code in seen.setdefault(frame, [])[-_MOST_COMPARED:]:
                    if _is_shortened(other, part):
                        forms.setdefault(code, other_code)
                seen[frame].append((part, code))
    return forms


def _is_shortened(short: str, word: str) -> bool:
    """Tells whether a word is cut or misspelt, as UNEMP is for UNEMPLOYED and GRP for GROUP."""
    is_cut = len(short) > _SHORTEST_STEM and word.startswith(short)
    is_a_slip = short[:_SHORTEST_STEM] == word[:_SHORTEST_STEM] and nearest_spellings(
        word, [short], 1, _NEARLY_THE_SAME
    )
    return is_cut or bool(is_a_slip) or short == word[0] + re.sub("[AEIOU]", "", word[1:])


@lru_cache(maxsize=16)
def _rival_codes(uses: tuple[CodeUse, ...]) -> list[Problem]:
    by_sense: dict[tuple[bool, str], list[CodeUse]] = {}
    shortest = _shortest_forms({use.code for use in uses})
    for use in uses:
        sense = use.meaning or spelling_of(shortest.get(use.code, use.code))
        by_sense.setdefault((bool(use.meaning), sense), []).append(use)
    counts = Counter(use.code for use in uses)
    problems = []
    for alike in by_sense.values():
        usual = max(alike, key=lambda use: counts[use.code])
        # One text that gives both spellings says that both work.
        together = {use.code for use in alike if use.path == usual.path}
        for use in alike:
            if use.code not in together:
                detail = tr(
                    "this has {code}, and another {other_code}. Keep one.",
                    code=quoted(use.code),
                    other_code=quoted(usual.code),
                )
                problems.append(Problem(use.path, detail, cause=f"{use.code} {usual.code}"))
    return problems
