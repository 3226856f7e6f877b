"""What other programs get from the public `check_manifest`."""

import yaml

from manifest_server import check_manifest


def test_a_findings_public_attributes_are_plain_values():
    finding, *_ = check_manifest({"server": "office", "tools": [{"name": "A"}]})
    values = [finding.rule, finding.severity, finding.tool, finding.path, finding.message]
    assert yaml.safe_load(yaml.safe_dump(values)) == values
    assert finding.severity == "error"
