"""A real model, only when one is named. docs/trial.md says how."""

import json
import os

import pytest

from manifest_studio.cli import main

ENDPOINT, MODEL = (os.environ.get(f"MANIFEST_STUDIO_TEST_{name}") for name in ("ENDPOINT", "MODEL"))


@pytest.mark.skipif(not (ENDPOINT and MODEL), reason="set MANIFEST_STUDIO_TEST_ENDPOINT and _MODEL")
@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_real_model_is_asked_and_its_calls_are_understood(api, example, capsys):
    lines = (
        (file := example / "questions.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    )
    file.write_text("".join([lines[0], *lines[1::3]]), encoding="utf-8")
    main(
        [
            "trial",
            str(example),
            "--endpoint",
            ENDPOINT,
            "--model",
            MODEL,
            "--api",
            api,
            "--format",
            "json",
        ]
    )
    found = json.loads(capsys.readouterr().out)
    print(
        api,
        found["totals"],
        [(result["picked"], result["verdict"], result["detail"]) for result in found["results"]],
    )
    assert found["totals"]["not_run"] < len(found["results"]) / 2
    assert any(result["picked"] for result in found["results"])
