"""The docs say what the code does."""

import re
import shlex

import pytest
import yaml

import manifest_server
from manifest_server import cli as server_cli
from manifest_server.manifest.binding import parse_binding
from manifest_studio import cli as studio_cli
from manifest_studio.common.bundled import EXAMPLE
from manifest_studio.settings import KEYS, read_settings
from scripts import rules_doc
from tests.support import REPOSITORY, doc_page, doc_sample

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def test_the_rules_page_is_up_to_date():
    assert doc_page("rules.md") == rules_doc.page(), "run: python -m scripts.rules_doc"


def test_every_command_option_and_public_name_is_documented():
    studio = studio_cli.build_parser()
    commands = studio._subparsers._group_actions[0].choices.values()
    for parser in (studio, server_cli.build_parser(), *commands):
        row = next(
            line for line in doc_page("commands.md").splitlines() if f"`{parser.prog} " in line
        )
        assert set(re.findall(r"--[a-z-]+", parser.format_help())) - {"--help"} <= set(
            re.findall(r"--[a-z-]+", row)
        )
    assert [
        name for name in manifest_server.__all__ if f"`{name}" not in doc_page("commands.md")
    ] == []


def test_every_setting_is_documented_and_the_samples_are_valid(tmp_path, monkeypatch):
    assert [key for key in KEYS if f"`{key}`" not in doc_page("running.md")] == []
    monkeypatch.setenv("STUDIO_CLIENT_SECRET", "set")
    (tmp_path / "settings.toml").write_text(doc_sample("running.md", "toml"))
    assert read_settings(tmp_path, on_loopback=True).has_sign_in
    binding = parse_binding(doc_sample("formats.md", "yaml").encode(), "binding.yaml")
    assert binding.sources["tables"]["totals"] == {"SEX": "00", "ACTIVITY": None}


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for page, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", file.read_text("utf-8")):
        target = file.parent / page if page else file
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("page", ["architecture.md", "languages.md", "translations.md"])
def test_the_files_and_classes_named_for_maintainers_exist(page):
    tops = ("server", "studio", "tests", "scripts")
    files = [file for top in tops for file in (REPOSITORY / top).rglob("*")]
    paths = "".join(f"{file.as_posix()}{'/' if file.is_dir() else ''}\n" for file in files)
    code = "".join(file.read_text("utf-8") for file in files if file.suffix == ".py")
    named_paths = re.findall(r"`([\w/]+(?:/|\.py|\.js|\.txt))`", doc_page(page))
    named_classes = re.findall(r"`((?:[A-Z][a-z]+)+)`", doc_page(page))
    assert [path for path in named_paths if f"/{path}\n" not in paths] == []
    assert [name for name in named_classes if not re.search(rf"\b{name}\b", code)] == []


def test_the_pre_commit_hook_checks_each_manifest_that_it_is_given(tmp_path):
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    good, bad = EXAMPLE / "tool_manifest.json", tmp_path / "tool_manifest.yaml"
    bad.write_text("server: s")
    assert all(re.search(hook["files"], file.as_posix()) for file in (good, bad))
    command = shlex.split(hook["entry"])[1:]
    assert [studio_cli.main([*command, *map(str, files)]) for files in ([good], [good, bad])] == [
        0,
        1,
    ]
