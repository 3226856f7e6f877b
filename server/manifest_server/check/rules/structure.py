"""What every manifest needs."""

import re
from collections.abc import Iterator

from manifest_server.check.rule import ManifestNames, Problem, Severity, rule
from manifest_server.common.messages import tr
from manifest_server.common.values import as_list
from manifest_server.common.words import quoted
from manifest_server.manifest import PLACEHOLDER, Manifest, Part, Resource, Tool


@rule(
    Manifest,
    "server-unnamed",
    Severity.ERROR,
    tr("The server is not identified"),
    why=tr(
        "Assistants show the server's name to people, and go by its version to see what changed."
    ),
    bad={"server": ""},
    good={"server": "national-statistics"},
    stops_the_server=True,
)
def server_unnamed(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if not manifest.server.strip():
        yield Problem(
            ("server",), tr("it has no name. Give it a short one, such as national-statistics.")
        )
    if not manifest.version.strip():
        yield Problem(("version",), tr("it has no version. Start with 1.0.0."))


@rule(
    Manifest,
    "version-unnumbered",
    Severity.WARNING,
    tr("The version is not a number"),
    why=tr("Callers go by the version's numbers to tell whether their calls still work."),
    bad={"version": tr("first draft")},
    good={"version": "1.0.0"},
)
def version_unnumbered(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if manifest.version.strip() and not re.search("[0-9]", manifest.version):
        yield Problem(("version",), tr("write three numbers, as in 1.0.0."))


@rule(
    Manifest,
    "no-tools",
    Severity.ERROR,
    tr("There is nothing to serve"),
    why=tr("A model can only use a server through its tools."),
    bad={"tools": []},
    good={"tools": [{"name": "search_series"}]},
    stops_the_server=True,
)
def no_tools(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if not as_list(manifest.raw.get("tools")):
        yield Problem(("tools",), tr("the manifest has no tools. Add one."))


@rule(
    Manifest,
    "name-repeated",
    Severity.ERROR,
    tr("Two share one name"),
    why=tr("A model asks by name, so it could reach only one of the two."),
    bad={"prompts": [{"name": "latest", "text": "One"}, {"name": "latest", "text": "Two"}]},
    good={"prompts": [{"name": "latest", "text": "One"}, {"name": "trend", "text": "Two"}]},
    stops_the_server=True,
)
def name_repeated(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for key, parts in (
        ("name", manifest.tools),
        ("id", manifest.tools),
        ("uri", manifest.resources),
        ("name", manifest.prompts),
    ):
        seen = set()
        for part in parts:
            if (name := part.text(key)) in seen and name:
                detail = _name_taken(part, quoted(name))
                is_copy = sum(other.raw == part.raw for other in parts) > 1
                yield Problem((*part.path, key), detail, explains=(part.path,) if is_copy else ())
            seen.add(name)


def _name_taken(part: Part, name: str) -> str:
    if isinstance(part, Tool):
        return tr("an earlier tool also goes by {name}. Rename or remove one.", name=name)
    if isinstance(part, Resource):
        return tr("an earlier resource also goes by {name}. Rename or remove one.", name=name)
    return tr("an earlier prompt also goes by {name}. Rename or remove one.", name=name)


@rule(
    Manifest,
    "resource-incomplete",
    Severity.ERROR,
    tr("The resource cannot be served"),
    why=tr("A model asks for a resource by its address, and picks it by its description."),
    bad={"resources": [{"uri": "guidance", "description": "How to use the tools."}]},
    good={"resources": [{"uri": "stats://guidance", "description": "How to use the tools."}]},
    stops_the_server=True,
)
def resource_incomplete(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for resource in manifest.resources:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:\S+", resource.uri):
            detail = tr("it needs an address without spaces, such as stats://methods.")
            yield Problem((*resource.path, "uri"), detail)
        if not resource.content.strip():
            yield Problem((*resource.path, "description"), tr("it is empty. Say what it holds."))


@rule(
    Manifest,
    "prompt-incomplete",
    Severity.ERROR,
    tr("The prompt template cannot be served"),
    why=tr("People pick a template by its name, and its text is what their assistant is sent."),
    bad={"prompts": [{"name": "latest_figure"}]},
    good={"prompts": [{"name": "latest_figure", "text": "Give the latest figure on {topic}."}]},
    stops_the_server=True,
)
def prompt_incomplete(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for prompt in manifest.prompts:
        if not prompt.name.strip():
            yield Problem((*prompt.path, "name"), tr("it has no name. Write one."))
        if not prompt.text("text").strip():
            yield Problem((*prompt.path, "text"), tr("it has no text. Write one."))


@rule(
    Manifest,
    "blank-misspelt",
    Severity.WARNING,
    tr("A blank in the prompt template will not be filled in"),
    why=tr("It would be sent as it stands, braces and all."),
    bad={"prompts": [{"name": "latest", "text": tr("Give the figure for {{place name}}.")}]},
    good={"prompts": [{"name": "latest", "text": tr("Give the figure for {{place_name}}.")}]},
)
def blank_misspelt(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for prompt in manifest.prompts:
        for blank in re.findall(r"\{ *\w[\w -]{0,40}\}", prompt.text("text")):
            if not PLACEHOLDER.fullmatch(blank):
                detail = tr("write {blank} as one word, or with underscores.", blank=quoted(blank))
                yield Problem((*prompt.path, "text"), detail)
