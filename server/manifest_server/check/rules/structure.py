"""What every manifest needs."""

import re
from collections.abc import Iterator

from manifest_server.check.rule import ManifestNames, Problem, rule
from manifest_server.common.values import as_list
from manifest_server.common.words import quoted
from manifest_server.manifest import PLACEHOLDER, Manifest


@rule(
    Manifest,
    "server-unnamed",
    "error",
    "The server is not identified",
    why="Assistants show the server's name to people, and go by its version to see what changed.",
    bad={"server": ""},
    good={"server": "national-statistics"},
    stops_the_server=True,
)
def server_unnamed(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if not manifest.server.strip():
        yield Problem(
            ("server",), "it has no name. Give it a short one, such as national-statistics."
        )
    if not manifest.version.strip():
        yield Problem(("version",), "it has no version. Start with 1.0.0.")


@rule(
    Manifest,
    "version-unnumbered",
    "warning",
    "The version is not a number",
    why="Callers go by the version's numbers to tell whether their calls still work.",
    bad={"version": "first draft"},
    good={"version": "1.0.0"},
)
def version_unnumbered(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if manifest.version.strip() and not re.search("[0-9]", manifest.version):
        yield Problem(("version",), "write three numbers, as in 1.0.0.")


@rule(
    Manifest,
    "no-tools",
    "error",
    "There is nothing to serve",
    why="A model can only use a server through its tools.",
    bad={"tools": []},
    good={"tools": [{"name": "search_series"}]},
    stops_the_server=True,
)
def no_tools(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if not as_list(manifest.raw.get("tools")):
        yield Problem(("tools",), "the manifest has no tools. Add one.")


@rule(
    Manifest,
    "name-repeated",
    "error",
    "Two share one name",
    why="A model asks by name, so it could reach only one of the two.",
    bad={"prompts": [{"name": "latest", "text": "One"}, {"name": "latest", "text": "Two"}]},
    good={"prompts": [{"name": "latest", "text": "One"}, {"name": "trend", "text": "Two"}]},
    stops_the_server=True,
)
def name_repeated(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for noun, key, parts in (
        ("tool", "name", manifest.tools),
        ("tool", "id", manifest.tools),
        ("resource", "uri", manifest.resources),
        ("prompt", "name", manifest.prompts),
    ):
        seen = set()
        for part in parts:
            if (name := part.text(key)) in seen and name:
                detail = f"an earlier {noun} also goes by {quoted(name)}. Rename or remove one."
                is_copy = sum(other.raw == part.raw for other in parts) > 1
                yield Problem((*part.path, key), detail, explains=(part.path,) if is_copy else ())
            seen.add(name)


@rule(
    Manifest,
    "resource-incomplete",
    "error",
    "The resource cannot be served",
    why="A model asks for a resource by its address, and picks it by its description.",
    bad={"resources": [{"uri": "guidance", "description": "How to use the tools."}]},
    good={"resources": [{"uri": "stats://guidance", "description": "How to use the tools."}]},
    stops_the_server=True,
)
def resource_incomplete(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for resource in manifest.resources:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:\S+", resource.uri):
            detail = "it needs an address without spaces, such as stats://methods."
            yield Problem((*resource.path, "uri"), detail)
        if not resource.content.strip():
            yield Problem((*resource.path, "description"), "it is empty. Say what it holds.")


@rule(
    Manifest,
    "prompt-incomplete",
    "error",
    "The prompt template cannot be served",
    why="People pick a template by its name, and its text is what their assistant is sent.",
    bad={"prompts": [{"name": "latest_figure"}]},
    good={"prompts": [{"name": "latest_figure", "text": "Give the latest figure on {topic}."}]},
    stops_the_server=True,
)
def prompt_incomplete(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for prompt in manifest.prompts:
        for key in ("name", "text"):
            if not prompt.text(key).strip():
                yield Problem((*prompt.path, key), f"it has no {key}. Write one.")


@rule(
    Manifest,
    "blank-misspelt",
    "warning",
    "A blank in the prompt template will not be filled in",
    why="It would be sent as it stands, braces and all.",
    bad={"prompts": [{"name": "latest", "text": "Give the figure for {place name}."}]},
    good={"prompts": [{"name": "latest", "text": "Give the figure for {place_name}."}]},
)
def blank_misspelt(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    for prompt in manifest.prompts:
        for blank in re.findall(r"\{ *\w[\w -]{0,40}\}", prompt.text("text")):
            if not PLACEHOLDER.fullmatch(blank):
                detail = f"write {quoted(blank)} as one word, or with underscores."
                yield Problem((*prompt.path, "text"), detail)
