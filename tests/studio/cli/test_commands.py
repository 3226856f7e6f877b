import json
import re
import sys
import tomllib

import pytest

from manifest_server import list_tools, read_project
from manifest_server.check import REPORTS
from manifest_studio.cli import main
from manifest_studio.common.bundled import EXAMPLE
from tests.support import changing_manifest, run


@pytest.fixture
def command(capsys):
    def command(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return command


@pytest.fixture
def flawed(example):
    file = example / "tool_manifest.json"
    text = (
        file.read_text()
        .replace("Search the series", "TODO 100%")
        .replace("get_series_metadata", "Get\\n::error")
    )
    file.write_text(text)
    lines = text.splitlines()
    return example, [
        1 + next(index for index, line in enumerate(lines) if piece in line)
        for piece in ("Get\\n", "TODO")
    ]


def test_check_passes_the_example(command):
    summary = "statistics-example 1.0.0, 4 tools: 0 errors, 0 warnings, 0 suggestions\n"
    assert command("check", EXAMPLE, "--strict") == (0, summary, "")
    assert json.loads(command("check", EXAMPLE / "tool_manifest.json", "--format", "json")[1]) == {
        "findings": []
    }


def test_every_format_gives_the_same_findings_with_their_lines(command, flawed):
    folder, lines = flawed
    reports = {
        name: command("check", folder, "--format", name)
        for name in ("text", "json", "github", "sarif")
    }
    assert {status for status, *_ in reports.values()} == {1}
    findings = json.loads(reports["json"][1])["findings"]
    assert [(finding["severity"], finding["path"], finding["line"]) for finding in findings] == [
        ("error", "/tools/1/name", lines[0]),
        ("warning", "/tools/0/title", lines[1]),
    ]
    assert findings[1]["tool"] == "search_series"
    assert [int(line) for line in re.findall(r"json:(\d+): ", reports["text"][1])] == lines
    annotations = [
        re.match(r"::(\w+) file=.+,line=(\d+),", line).groups()
        for line in reports["github"][1].splitlines()
    ]
    assert annotations == [("error", str(lines[0])), ("warning", str(lines[1]))]
    results = json.loads(reports["sarif"][1])["runs"][0]["results"]
    assert [
        result["locations"][0]["physicalLocation"]["region"]["startLine"] for result in results
    ] == lines


def test_strict_fails_on_warnings_and_never_on_suggestions(command, example):
    with changing_manifest(example) as manifest:
        manifest["tools"][0]["inputs"]["query"]["description"] = "Query"
    assert command("check", example, "--strict")[0] == 0
    with changing_manifest(example) as manifest:
        del manifest["resources"]
    assert [command("check", example, *flag)[0] for flag in ([], ["--strict"])] == [0, 1]


def test_check_imports_nothing_heavy():
    code = (
        f"import sys, manifest_studio.cli as c; c.main(['check', {str(EXAMPLE)!r}]); "
        "print(*sys.modules)"
    )
    assert not {"streamlit", "pandas", "mcp", "yaml", "sqlite3"} & set(
        run(sys.executable, "-c", code).split()
    )


def test_check_loads_no_catalogue_and_no_babel(flawed):
    code = (
        "import sys, manifest_studio.cli as c; "
        "sys.addaudithook(lambda event, args: event == 'open' and print('opened', args[0])); "
        f"c.main(['check', {str(flawed[0])!r}]); print(*sys.modules)"
    )
    printed = run(sys.executable, "-c", code).split()
    assert any(word.endswith("tool_manifest.json") for word in printed)
    assert not [word for word in printed if word == "babel" or word.endswith((".mo", ".po"))]


def test_check_prints_the_same_english_in_a_french_locale(flawed, monkeypatch):
    code = (
        "import manifest_studio.cli as c\n"
        f"for form in {list(REPORTS)}: c.main(['check', {str(flawed[0])!r}, '--format', form])"
    )
    outputs = []
    for locale in ("C", "fr_FR.UTF-8"):
        for variable in ("LANG", "LANGUAGE", "LC_ALL"):
            monkeypatch.setenv(variable, locale)
        outputs.append(run(sys.executable, "-c", code))
    assert outputs[0] == outputs[1]
    assert "1 error, " in outputs[1]


def test_preview_prints_the_listing_even_with_errors(command, flawed):
    status, output, _ = command("preview", flawed[0], "--as", "mcp")
    assert (status, json.loads(output)) == (0, {"tools": list_tools(read_project(flawed[0]))})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tool: tool.update(description="Short."), "The description is too short"),
        (lambda tool: tool.update(name="list_topics"), "Nothing answers this tool"),
        (
            lambda tool: tool["inputs"]["query"].update(type="array"),
            "A list does not say what it holds",
        ),
    ],
)
def test_a_blocked_export_says_why_and_writes_nothing(command, example, tmp_path, change, message):
    with changing_manifest(example) as manifest:
        change(manifest["tools"][0])
    status, _, error = command("export", example, "-o", tmp_path / "out")
    assert (status, message in error, (tmp_path / "out").exists()) == (1, True, False)


def test_an_export_is_a_project_and_a_second_one_leaves_no_old_table(command, example, tmp_path):
    out, extra = tmp_path / "out", example / "data/observations-old.csv"
    extra.write_text("SERIES,TIME_PERIOD,OBS_VALUE\nPR_CPI,1999,1\n")
    assert command("export", example, "-o", out)[0] == 0
    extra.unlink()
    (out / "NOTES.md").write_text("Ours")
    assert command("export", example, "-o", out)[0] == 0
    assert not (out / "data/observations-old.csv").exists()
    assert (out / "NOTES.md").exists()
    assert list_tools(read_project(out)) == list_tools(read_project(EXAMPLE))
    assert command("export", out, "-o", tmp_path / "again")[0] == 0


def test_an_export_does_not_overwrite_what_is_not_one(command, example, tmp_path):
    assert [
        command("export", example, "-o", target)[0]
        for target in (tmp_path, example, example / "binding.yaml")
    ] == [2, 2, 2]


def test_the_officers_text_never_becomes_markup_or_code_in_an_export(command, example, tmp_path):
    with changing_manifest(example) as manifest:
        manifest.update(server='Côte "$(x)"\n[tool]', version="2.0 beta")
        manifest["tools"][2]["example"]["idno"] = "UNKNOWN"
    status, _, error = command("export", example, "-o", tmp_path / "out")
    assert (status, "The example call fails" in error) == (0, True)
    project = tomllib.loads((tmp_path / "out/pyproject.toml").read_text())["project"]
    assert (project["name"], project["version"]) == ("cote-x-tool-mcp", "2.0")
    assert all("==" in dependency for dependency in project["dependencies"])
    snippets = re.findall(r"```json\n(.*?)```", (tmp_path / "out/README.md").read_text(), re.DOTALL)
    assert [next(iter(json.loads(snippet))) for snippet in snippets] == ["mcpServers", "servers"]
