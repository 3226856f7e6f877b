"""Scores the check on edits of a manifest, each labelled as a mistake or as good.

python -m benchmarks.wording_cases MANIFEST CASES...

A case sets and removes JSON Pointers in the manifest. A mistake is caught, and a good edit gets a
false alarm, if the edit brings an error or a warning that the manifest did not have.
"""

import json
import sys
from pathlib import Path

from manifest_server import check_manifest
from manifest_server.common.values import ABSENT, value_at, with_value


def edited(manifest, case):
    for place, value in [*case["set"].items(), *((place, ABSENT) for place in case["remove"])]:
        path = ()
        for written in place.split("/")[1:]:
            step, holder = written.replace("~1", "/").replace("~0", "~"), value_at(manifest, path)
            if isinstance(holder, list):
                step = len(holder) if step == "-" else int(step)
            path += (step,)
        manifest = with_value(manifest, path, value)
    return manifest


def alarms(manifest, case):
    before = {(finding.rule, finding.path) for finding in check_manifest(manifest)}
    return [
        finding
        for finding in check_manifest(edited(manifest, case))
        if finding.severity != "suggestion" and (finding.rule, finding.path) not in before
    ]


def report(manifest, file):
    cases = json.loads(file.read_bytes())
    found = {case["name"]: alarms(manifest, case) for case in cases}
    for case in cases:
        is_right = bool(found[case["name"]]) == (case["kind"] == "mistake")
        print(f"{'right' if is_right else 'WRONG'} {case['kind']} {case['name']}: {case['why']}")
        for finding in found[case["name"]]:
            print(f"      [{finding.rule}] {finding.path}: {finding.detail}")
    for kind, verb in (("mistake", "mistakes are caught"), ("good", "good edits get an alarm")):
        names = [case["name"] for case in cases if case["kind"] == kind]
        print(f"{file.name}: {sum(bool(found[name]) for name in names)} of {len(names)} {verb}")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        report(json.loads(Path(sys.argv[1]).read_bytes()), Path(name))
