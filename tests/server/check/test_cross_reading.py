"""The rules that read texts against each other, on mistakes and good edits in three languages."""

import json
from pathlib import Path

import pytest

from benchmarks.wording_cases import alarms
from manifest_server import check_manifest
from tests.server.check.offices import edited, office
from tests.support import shared


def cases():
    rule = ""
    for line in Path(__file__).with_name("cross_reading.txt").read_text("utf-8").splitlines()[1:]:
        if line.startswith("["):
            rule = line.strip("[]")
        elif line:
            yield pytest.param(rule, *line.split(" ", 1), id=f"{rule} {line}")


@pytest.mark.parametrize("language", ["en", "fr", "es"])
def test_the_manifest_to_be_edited_is_sound(language):
    assert [finding.rule for finding in check_manifest(office(language))] == ["range-not-enforced"]


@pytest.mark.parametrize(("rule", "language", "edits"), list(cases()))
def test_a_mistake_gets_its_rule_alone_and_a_good_edit_none(rule, language, edits):
    findings = [f for f in check_manifest(edited(language, edits)) if f.severity != "suggestion"]
    assert {finding.rule for finding in findings} == {rule} - {"good"}, findings


def test_the_shared_mistakes_are_caught_and_the_good_edits_pass():
    manifest = json.loads(shared("reference/cookbook_manifest.json").read_bytes())
    for case in json.loads(shared("cases/wording.json").read_bytes()):
        assert bool(alarms(manifest, case)) == (case["kind"] == "mistake"), case["name"]
