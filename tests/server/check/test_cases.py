"""The shared cases, and manifests of any shape."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manifest_server import check_manifest
from manifest_server.common.values import same_json, walk, with_value
from manifest_server.manifest.binding import Binding
from manifest_server.manifest.format import TOOL_SCHEMA
from manifest_server.manifest.project import Project
from manifest_server.manifest.schemas import KEYWORDS
from manifest_server.manifest.writing import write_manifest
from manifest_studio.cli import main
from manifest_studio.design.edits.fixes import apply_fix
from manifest_studio.design.preview.apis import APIS, preview
from tests.support import SHARED, draft_of, example_manifest, json_values, shared

EXPECTED = SHARED / "cases/manifests/EXPECTED.tsv"
CASES = (
    list(csv.reader(EXPECTED.read_text().splitlines()[1:], delimiter="\t"))
    if EXPECTED.exists()
    else [("absent.json", "", "")]
)


@pytest.mark.parametrize(("name", "at_least", "why"), CASES, ids=[case[0] for case in CASES])
def test_each_case_gets_at_least_what_is_expected(name, at_least, why, capsys):
    status = main(["check", str(shared(f"cases/manifests/{name}")), "--format", "json"])
    output = capsys.readouterr()
    if at_least == "unreadable":
        assert (status, output.out) == (2, "")
        assert "cannot be read" in output.err
        return
    found = [
        finding["severity"]
        for finding in json.loads(output.out)["findings"]
        if finding["severity"] != "suggestion"
    ]
    assert status == ("error" in found)
    assert {"clean": not found, "passes": not status, "warning": found, "error": status}[at_least]
    if why.startswith("one finding"):
        assert len(found) == 1


PLACES = [path for path, _ in walk(example_manifest()) if path]
PLACES += [("tools", 0, key) for key in TOOL_SCHEMA["properties"]] + [
    ("accepted",),
    ("accepted", 0),
]
PLACES += [
    ("tools", 0, *holder, key)
    for key in sorted(KEYWORDS)
    for holder in (("inputs", "limit"), ("inputSchemaExtras",))
]
awkward = st.sampled_from(
    [
        "#",
        "#/x",
        "(",
        "array",
        ["array", 1],
        [[]],
        [{}],
        {"type": "array"},
        "http://[",
        "a_b `c`",
        -1,
        "1 to 5; default ,",
    ]
)


@st.composite
def damaged_manifests(draw):
    manifest = example_manifest()
    for path in draw(st.lists(st.sampled_from(PLACES), min_size=1, max_size=4)):
        manifest = with_value(manifest, path, draw(json_values | awkward))
    return manifest


@pytest.mark.thorough
@settings(max_examples=500)
@given(damaged_manifests() | json_values)
def test_any_json_is_checked_previewed_opened_and_fixed_without_raising(document):
    findings = check_manifest(document)
    assert all(finding.message and finding.path[:1] in ("", "/") for finding in findings)
    for api in APIS:
        assert isinstance(
            preview(Project(document, Binding({})), api, strict=True).request["tools"], list
        )
    if isinstance(document, dict):
        draft = draft_of(document)
        assert same_json(draft.manifest.raw, document)
        assert json.loads(write_manifest(document)) == document
        for finding in findings:
            assert draft.address_of(finding.place)
            if finding.fix:
                assert not same_json(apply_fix(draft, finding).manifest.raw, document)


def test_json_nested_too_deeply_to_walk_is_a_finding():
    document = {}
    for _ in range(5000):
        document = {"tools": [document]}
    assert [finding.rule for finding in check_manifest(document)] == ["not-a-manifest"]
