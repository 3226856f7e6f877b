"""Writes docs/rules.md from the rules themselves: python -m scripts.rules_doc"""

import json
from pathlib import Path

from manifest_server.check.rules import GROUPS, rules_in
from manifest_server.common.values import ABSENT
from manifest_server.common.words import printable, shortened

FILE = Path(__file__).parents[1] / "docs" / "rules.md"

INTRODUCTION = """# The rules of the design check

Generated from the rules by `python -m scripts.rules_doc`.

| Severity | Means | Effect |
|---|---|---|
| error | certainly broken | blocks the server export and publishing |
| warning | probably wrong | must be fixed or accepted before publishing; fails `check --strict` |
| suggestion | could be better | none |

One cause gives one finding: a description that is too short is not also reported as vague.
Only identifiers, in backticks or snake_case, count as naming a tool or a field. Rules that read
prose [know English, French and Spanish](languages.md), and stay silent on other languages. They
match phrases, and pass over what is quoted, negated or given as an example. For what they
cannot see, there is [a second reader](second-reader.md). In scripts without spaces, words are
estimated from the number of characters. Phrases are sought in a text's first 20,000 characters.

Each example shows the keys that matter, of a tool or of the manifest. The pages show a finding in
[the reader's language](translations.md), and the commands print it in English.
"""


def shown(example):
    if isinstance(example, dict):
        example = {key: value for key, value in example.items() if value is not ABSENT}
    text = shortened(printable(json.dumps(example, ensure_ascii=False)), 260)
    return f"`` {text} ``"


def page():
    parts = [INTRODUCTION]
    for group in GROUPS:
        parts.append(f"## {group.__doc__.rstrip('.')}\n")
        for rule in rules_in(group):
            parts.append(
                f"### `{rule.id}`\n\n{rule.severity.label}: {rule.title}. {rule.why}\n\n"
                f"- Bad: {shown(rule.bad)}\n- Good: {shown(rule.good)}\n"
            )
    return "\n".join(parts)


if __name__ == "__main__":
    FILE.write_text(page(), encoding="utf-8")
