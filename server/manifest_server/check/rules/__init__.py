"""Lists every rule. Causes come before their symptoms: a finding can only silence later rules.

Each module's docstring is the heading of its rules in docs/rules.md.
"""

from types import ModuleType
from typing import Any

from manifest_server.check.rule import Rule
from manifest_server.check.rules import (
    advice,
    agreement,
    clients,
    code_spellings,
    cookbook,
    copies,
    definitions,
    descriptions,
    examples,
    keys,
    leftovers,
    mentions,
    order,
    outputs,
    overlap,
    promises,
    safety,
    schemas,
    shape,
    structure,
    translation,
    unusable,
)

__all__ = ["GROUPS", "RULES", "cookbook", "rules_in"]

GROUPS: tuple[ModuleType, ...] = (
    *(shape, keys, structure, safety, cookbook, clients, schemas),
    *(agreement, outputs, mentions, overlap, order, leftovers, translation, copies),
    *(examples, code_spellings, advice, definitions, unusable, descriptions, promises),
)


def rules_in(group: ModuleType) -> list[Rule[Any]]:
    return [value for value in vars(group).values() if isinstance(value, Rule)]


RULES = [rule for group in GROUPS for rule in rules_in(group)]
