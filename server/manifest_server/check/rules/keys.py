"""Misspelt keys."""

from collections.abc import Iterable, Iterator, Set

from manifest_server.check.rule import ManifestNames, Problem, RenameKey, Severity, fix, rule
from manifest_server.check.rules.shape import depending_on
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonPath
from manifest_server.common.words import nearest_spellings, quoted
from manifest_server.manifest import SCHEMA, TOOL_SCHEMA, Manifest, Part, Tool
from manifest_server.manifest.schemas import KEYWORDS

_NEEDED_KEYS = {"server", "version", "tools", "name", "description", "readOnlyHint", "example"}
_NEEDED_KEYS |= {"inputs", "type", "uri"}
_OTHER_WORDS = {
    **dict.fromkeys(("params", "parameters", "arguments", "args"), "inputs"),
    **dict.fromkeys(("readonly", "read_only"), "readOnlyHint"),
    "desc": "description",
    "returns": "outputs",
    "url": "uri",
    "min": "minimum",
    "max": "maximum",
    "choices": "enum",
    "options": "enum",
}


def _misspellings(whole: Part) -> Iterator[tuple[JsonPath, str, bool]]:
    """Yields each unknown key that is close to a known one, that one, and whether it is unused."""
    groups: list[tuple[Iterable[Part], Set[str]]] = []
    if isinstance(whole, Tool):
        groups += [([whole], TOOL_SCHEMA["properties"].keys())]
        groups += [(whole.inputs.values(), KEYWORDS | {"codelist"})]
    elif isinstance(whole, Manifest):
        sections = SCHEMA["properties"]
        groups += [([whole], sections.keys())]
        groups += [(whole.resources, sections["resources"]["items"]["properties"].keys())]
        groups += [(whole.prompts, sections["prompts"]["items"]["properties"].keys())]
    for parts, known in groups:
        for part in parts:
            for key in sorted(part.raw.keys() - known):
                close = [
                    _OTHER_WORDS.get(key.lower(), ""),
                    *nearest_spellings(key[:50], known, 1, 0.8),
                ]
                meant = next((name for name in close if name in known), None)
                if meant and not key.startswith("x-"):
                    yield (*part.path, key), meant, meant not in part.raw


def _misspelt(path: JsonPath, meant: str, is_free: bool) -> Problem:
    return Problem(
        path,
        tr(
            "{key} is ignored. It probably means {name}.",
            key=quoted(str(path[-1])),
            name=quoted(meant),
        ),
        fix(tr("Change it to {name}", name=meant), RenameKey(path, meant)) if is_free else None,
        explains=(path[:-1],) if is_free and meant == "type" else depending_on((*path[:-1], meant)),
    )


@rule(
    Part,
    "needed-key-misspelt",
    Severity.ERROR,
    tr("A key that is needed is misspelt"),
    why=tr("What stands under a misspelt key never reaches the model."),
    bad={"version": ABSENT, "versoin": "1.0.0"},
    good={"version": "1.0.0"},
    stops_the_server=True,
)
def needed_key_misspelt(part: Part, _: ManifestNames) -> Iterator[Problem]:
    for path, meant, is_free in _misspellings(part):
        if is_free and _is_needed(path, meant):
            yield _misspelt(path, meant, is_free)


@rule(
    Part,
    "key-misspelt",
    Severity.WARNING,
    tr("A key looks misspelt"),
    why=tr("What stands under a misspelt key never reaches the model."),
    bad={"promts": []},
    good={"prompts": []},
)
def key_misspelt(part: Part, _: ManifestNames) -> Iterator[Problem]:
    for path, meant, is_free in _misspellings(part):
        if not (is_free and _is_needed(path, meant)):
            problem = _misspelt(path, meant, is_free)
            yield problem if is_free else problem._replace(explains=())


def _is_needed(path: JsonPath, key: str) -> bool:
    is_optional_here = key in ("description", "name") and (len(path) == 1 or path[0] != "tools")
    return key in _NEEDED_KEYS and not is_optional_here
