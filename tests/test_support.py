"""A test that lacks the reference material is skipped in a clone, and fails under CI."""

import pytest

from tests.support import shared


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip), ("true", pytest.fail)])
def test_missing_reference_material_is_named(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="absent") as stopped:
        shared("absent")
    assert stopped.type is outcome.Exception
