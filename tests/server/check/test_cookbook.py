"""Our nine rules, held against the cookbook's own script."""

import contextlib
import io
import json
import runpy
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manifest_server import check_manifest, read_project
from manifest_server.check.rules import cookbook, rules_in
from manifest_server.manifest.writing import write_manifest
from manifest_server.sources.tables.operations import PROVENANCE
from manifest_studio.cli import main
from manifest_studio.common.bundled import EXAMPLE
from tests.support import draft_of, example_manifest, shared

NINE = {rule.id for rule in rules_in(cookbook)}
SCRIPT_SAYS = {
    "snake_case verb phrase": "tool-name",
    "the model needs at least": "description-short",
    "not marked read-only": "not-read-only",
    "'readOnlyHint' is a required": "not-read-only",
    "needs a type and a description": "input-incomplete",
    "lacks provenance": "provenance-missing",
    "no example call": "example-missing",
    "not valid under any": "example-missing",
    "should be non-empty": "example-missing",
    "makes the interface hard": "too-many-tools",
    "no guidance resource": "guidance-missing",
    "without a limit input": "search-unlimited",
}


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    """The rules that the script finds broken, with their severities and how often."""
    run = runpy.run_path(str(shared("reference/cookbook_check.py")))["main"]
    file = tmp_path_factory.mktemp("script") / "manifest.json"

    def script(manifest):
        file.write_text(json.dumps(manifest), encoding="utf-8")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            run([str(file)])
        # It prints one line twice for an input that lacks both its type and its description.
        lines = {
            line
            for line in output.getvalue().splitlines()
            if line.startswith(("error ", "warning "))
        }
        return Counter(
            (line.split()[0], next(rule for words, rule in SCRIPT_SAYS.items() if words in line))
            for line in lines
        )

    return script


def ours(manifest):
    return Counter(
        (finding.severity, finding.rule)
        for finding in check_manifest(manifest)
        if finding.rule in NINE
    )


inputs = st.fixed_dictionaries(
    {}, optional={"type": st.just("string"), "description": st.just("Some words")}
)
tools = st.fixed_dictionaries(
    {
        "name": st.sampled_from(
            ["search_a", "searchable_a", "get_a", "Get_a", "get__a", "2_a", "get-a", "get", "gét_a"]
        ),
        "description": st.integers(17, 22).map(
            lambda count: " ".join(f"w{n}" for n in range(count))
        ),
        "inputs": st.dictionaries(st.sampled_from(["query", "limit", "idno"]), inputs, min_size=1),
    },
    optional={
        "readOnlyHint": st.sampled_from([True, False, "true", 1]),
        "outputs": st.lists(st.sampled_from(["observations", "idno", *PROVENANCE]), unique=True)
        | st.just([*PROVENANCE, "observations"]),
        "example": st.sampled_from([{}, "", "A call", {"query": "prices"}]),
    },
)
resources = st.lists(
    st.sampled_from(
        [
            {"uri": "stats://a", "description": "How to use the tools."},
            {"uri": "stats://b", "description": "The code lists."},
        ]
    ),
    unique_by=str,
)


@settings(max_examples=150)
@given(tools=st.lists(tools, min_size=1, max_size=12), resources=resources)
def test_the_nine_rules_agree_with_the_script(script, tools, resources):
    named = [tool | {"name": f"{tool['name']}{index}"} for index, tool in enumerate(tools)]
    manifest = {"server": "s", "version": "1", "tools": named, "resources": resources}
    assert ours(manifest) == script(manifest)


def _tool(index, **changes):
    return lambda manifest: manifest["tools"][index].update(changes)


def _guidance(description):
    return lambda manifest: manifest.update(
        resources=[{"uri": "stats://a", "description": description}]
    )


WHOLE_NUMBER = {"type": "integer", "description": "The most matches"}
DIFFERENCES = {
    "scripts without spaces have words": (
        _tool(
            0,
            description="按主题搜索已发布的统计序列。返回最佳匹配结果及其标识符、名称和单位。不知道标识符时请先使用此工具。",
        ),
        "description-short",
        "script",
    ),
    "a tool without inputs has an empty example": (
        _tool(3, inputs={}, required=[], example={}),
        "example-missing",
        "script",
    ),
    "guidance may be in other words": (
        _guidance("Comment utiliser les outils."),
        "guidance-missing",
        "script",
    ),
    "a limit may have another name": (
        _tool(0, inputs={"max_results": WHOLE_NUMBER}),
        "search-unlimited",
        "script",
    ),
    "a reference is a type": (
        _tool(1, inputs={"idno": {"$ref": "#", "description": "It"}}),
        "input-incomplete",
        "script",
    ),
    "a name may not end in a line break": (_tool(1, name="get_series\n"), "tool-name", "ours"),
    "an empty description is none": (
        _tool(1, inputs={"idno": {"type": "string", "description": " "}}),
        "input-incomplete",
        "ours",
    ),
    "renaming observations does not evade provenance": (
        _tool(2, outputs=["values"]),
        "provenance-missing",
        "ours",
    ),
    "guidance is about the tools": (_guidance("How to use the lift."), "guidance-missing", "ours"),
    "finding is searching": (_tool(3, name="find_codes"), "search-unlimited", "ours"),
}


@pytest.mark.parametrize("difference", DIFFERENCES)
def test_the_intended_differences(script, difference):
    change, rule, reporter = DIFFERENCES[difference]
    manifest = example_manifest()
    change(manifest)
    found = {"script": script(manifest), "ours": ours(manifest)}
    assert {who: [name for _, name in rules] for who, rules in found.items() if rules} == {
        reporter: [rule]
    }


def test_the_cookbooks_manifest_passes_and_saves_the_same():
    manifest = read_project(shared("reference/cookbook_manifest.json")).manifest
    severities = [finding.severity for finding in check_manifest(manifest)]
    assert set(severities) <= {"suggestion"}
    assert len(severities) <= 6
    assert json.loads(write_manifest(draft_of(manifest).manifest.raw)) == manifest


def test_the_script_accepts_our_exported_example(script, tmp_path):
    assert main(["export", str(EXAMPLE), "-o", str(tmp_path)]) == 0
    assert not script(json.loads((tmp_path / "tool_manifest.json").read_bytes()))
