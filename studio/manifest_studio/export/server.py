"""Gathers the runnable server: the project, the runtime, and what installs and tests them."""

from pathlib import Path
from string import Template

import manifest_server
from manifest_server.manifest import (
    BINDING_FILE,
    MANIFEST_FILE,
    Manifest,
    Project,
    content_files,
    write_binding,
    write_json,
    write_manifest,
)
from manifest_server.sources.tables.checksums import CHECKSUMS_FILE, checksums_of, require_whole
from manifest_server.sources.tables.files import table_files
from manifest_studio.common import bundled
from manifest_studio.export.catalogues import BUNDLE_ENTRY, bundle_manifest, registry_entry
from manifest_studio.export.files import Files
from manifest_studio.export.manifest import has_draft_version, without_draft_key
from manifest_studio.export.naming import package_name, package_version
from manifest_studio.export.obstacles import ExportBlocked, obstacles_to_export
from manifest_studio.export.reference import reference_page

RUNTIME_FOLDER = "manifest_server"
CHECKSUMS = f"data/{CHECKSUMS_FILE}"

_TEMPLATE = Path(__file__).with_name("template")
_RUNTIME = Path(manifest_server.__file__).parent
_RUNTIME_SUFFIXES = (".py", ".json", ".txt", ".typed")
_FROM_TEMPLATES = {
    "README.md": "README.md.in",
    "pyproject.toml": "pyproject.toml.in",
    ".gitignore": "gitignore.in",
    "Dockerfile": "Dockerfile.in",
    ".dockerignore": "dockerignore.in",
    ".github/workflows/test.yml": "workflow.yml.in",
}
_DRAFT_WARNING = "**This is a draft. It has not been published, and is for trying only.**\n\n"


def project_files(project: Project) -> Files:
    return {
        MANIFEST_FILE: write_manifest(without_draft_key(project.manifest)).encode(),
        BINDING_FILE: write_binding(project.binding).encode(),
        **(content_files(project.folder) if project.folder else {}),
        **{name: text.encode() for name, text in project.other_files.items()},
    }


def server_files(project: Project, checked: bool = True) -> Files:
    """A published version is not `checked` again: a later release's rules must not withhold it."""
    if checked and (obstacles := obstacles_to_export(project)):
        raise ExportBlocked(obstacles)
    manifest = Manifest(project.manifest)
    pins = (_TEMPLATE / "requirements.txt").read_text(encoding="utf-8").splitlines()
    # Only values of a checked form are filled in, so no text of the officer's becomes markup.
    values = {
        "name": package_name(manifest),
        "version": package_version(manifest),
        "draft_warning": _DRAFT_WARNING if has_draft_version(manifest) else "",
        "tools": ", ".join(f"`{tool.name}`" for tool in manifest.tools),
        "dependencies": "\n".join(f'    "{pin}",' for pin in pins if not pin.startswith("#")),
    }
    runtime = (file for file in sorted(_RUNTIME.rglob("*")) if file.suffix in _RUNTIME_SUFFIXES)
    return {
        **project_files(project),
        **_checksums(project),
        **{name: _filled(template, values) for name, template in _FROM_TEMPLATES.items()},
        "server.json": write_json(registry_entry(manifest)).encode(),
        "reference.html": reference_page(project).encode(),
        "tests/test_server.py": _TEMPLATE / "tests" / "test_server.py",
        **{f"{RUNTIME_FOLDER}/{file.relative_to(_RUNTIME).as_posix()}": file for file in runtime},
        f"{RUNTIME_FOLDER}/LICENSE": bundled.LICENSE,
    }


def bundle_files(project: Project, checked: bool = True) -> Files:
    """Returns what a desktop assistant installs. Zipped, it is the .mcpb file."""
    needed = ("pyproject.toml", MANIFEST_FILE, BINDING_FILE, "data/", "docs/", RUNTIME_FOLDER)
    server = server_files(project, checked)
    return {
        "manifest.json": write_json(bundle_manifest(Manifest(project.manifest))).encode(),
        BUNDLE_ENTRY: _TEMPLATE / BUNDLE_ENTRY,
        **{name: content for name, content in server.items() if name.startswith(needed)},
    }


def _checksums(project: Project) -> Files:
    if project.folder is None:
        return {}
    data = project.folder / "data"
    require_whole(data)  # or the export would vouch for a half-copied table
    return {CHECKSUMS: checksums_of(data)} if table_files(data) else {}


def _filled(template: str, values: dict[str, str]) -> bytes:
    return Template((_TEMPLATE / template).read_text(encoding="utf-8")).substitute(values).encode()
