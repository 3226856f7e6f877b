"""The runnable server: the project folder, the runtime, and what installs and tests them."""

import io
import shutil
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Template

import manifest_server
from manifest_server.errors import InputError
from manifest_server.manifest.binding import write_binding
from manifest_server.manifest.model import Manifest
from manifest_server.manifest.project import BINDING_FILE, MANIFEST_FILE, Project, content_files
from manifest_server.manifest.writing import write_json, write_manifest
from manifest_studio import bundled
from manifest_studio.export.catalogues import BUNDLE_ENTRY, bundle_manifest, registry_entry
from manifest_studio.export.manifest import without_draft_mark
from manifest_studio.export.naming import MAKER, package_name, package_version
from manifest_studio.export.obstacles import ExportBlocked, obstacles_to_export
from manifest_studio.export.reference import reference_page

Files = Mapping[str, bytes | Path]
"""By path in the export: its content, or the file to copy."""

RUNTIME_FOLDER = "manifest_server"

_TEMPLATE = Path(__file__).with_name("template")
_RUNTIME = Path(manifest_server.__file__).parent
_FROM_TEMPLATES = {
    "README.md": "README.md.in",
    "pyproject.toml": "pyproject.toml.in",
    ".gitignore": "gitignore.in",
    "Dockerfile": "Dockerfile.in",
    ".dockerignore": "dockerignore.in",
    ".github/workflows/test.yml": "workflow.yml.in",
}
_ADAPTABLE = ("Dockerfile", ".dockerignore", "server.json", "reference.html")


def project_files(project: Project) -> Files:
    return {
        MANIFEST_FILE: write_manifest(without_draft_mark(project.manifest)).encode(),
        BINDING_FILE: write_binding(project.binding).encode(),
        **(content_files(project.folder) if project.folder else {}),
        **{name: text.encode() for name, text in project.other_files.items()},
    }


def server_files(project: Project) -> Files:
    if obstacles := obstacles_to_export(project):
        raise ExportBlocked(obstacles)
    manifest = Manifest(project.manifest)
    pins = (_TEMPLATE / "requirements.txt").read_text(encoding="utf-8").splitlines()
    # Only values of a checked form are filled in, so no text of the officer's becomes markup.
    values = {
        "name": package_name(manifest),
        "version": package_version(manifest),
        "tools": ", ".join(f"`{tool.name}`" for tool in manifest.tools),
        "dependencies": "\n".join(f'    "{pin}",' for pin in pins if not pin.startswith("#")),
    }
    runtime = (
        file for file in sorted(_RUNTIME.rglob("*")) if file.suffix in (".py", ".json", ".typed")
    )
    return {
        **project_files(project),
        **{name: _filled(template, values) for name, template in _FROM_TEMPLATES.items()},
        "server.json": write_json(registry_entry(manifest)).encode(),
        "reference.html": reference_page(project).encode(),
        "tests/test_server.py": _TEMPLATE / "tests" / "test_server.py",
        **{f"{RUNTIME_FOLDER}/{file.relative_to(_RUNTIME).as_posix()}": file for file in runtime},
        f"{RUNTIME_FOLDER}/LICENSE": bundled.LICENSE,
    }


def without_the_offices_own(files: Files, present: Callable[[str], bytes | None]) -> Files:
    """IT may have written these themselves. One that does not name its maker stays as it is."""
    found = ((name, present(name)) for name in _ADAPTABLE if name in files)
    theirs = {name for name, content in found if content and MAKER.encode() not in content}
    return {name: content for name, content in files.items() if name not in theirs}


def bundle_files(project: Project) -> Files:
    """What a desktop assistant installs. Zipped, it is the .mcpb file."""
    needed = ("pyproject.toml", MANIFEST_FILE, BINDING_FILE, "data/", "docs/", RUNTIME_FOLDER)
    return {
        "manifest.json": write_json(bundle_manifest(Manifest(project.manifest))).encode(),
        BUNDLE_ENTRY: _TEMPLATE / BUNDLE_ENTRY,
        **{name: one for name, one in server_files(project).items() if name.startswith(needed)},
    }


def _filled(template: str, values: dict[str, str]) -> bytes:
    return Template((_TEMPLATE / template).read_text(encoding="utf-8")).substitute(values).encode()


def as_zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, content in files.items():
            if isinstance(content, Path):
                archive.write(content, name)
            else:
                archive.writestr(name, content)
    return buffer.getvalue()


def export_to_folder(project: Project, target: Path) -> None:
    """Into a new or empty folder, or over an earlier export."""
    if project.folder and target.resolve() == project.folder.resolve():
        raise InputError(f"{target} is the project itself. Export to another folder.")
    is_an_export = (target / MANIFEST_FILE).exists() and (target / RUNTIME_FOLDER).is_dir()
    if target.exists() and not is_an_export and any(one.name != ".git" for one in target.iterdir()):
        raise InputError(f"{target} holds other files. Choose a new or empty folder.")
    files = without_the_offices_own(
        server_files(project),
        lambda name: (target / name).read_bytes() if (target / name).is_file() else None,
    )
    earlier = [*content_files(target).values(), *(target / RUNTIME_FOLDER).rglob("*.py")]
    write_files(files, target)
    # A table left over from the earlier export would be served with the new ones.
    written = {name.casefold(): target / name for name in files}
    for file in earlier:
        name = file.relative_to(target).as_posix()
        namesake = written.get(name.casefold())  # on Windows, the very same file
        if name not in files and not (namesake and namesake.samefile(file)):
            file.unlink()


def write_files(files: Files, target: Path) -> None:
    for name, content in files.items():
        file = target / name
        file.parent.mkdir(parents=True, exist_ok=True)
        # Replaced whole, because a running server may be reading the folder.
        partial = file.with_name(f".{file.name}.partial")
        if isinstance(content, Path):
            shutil.copyfile(content, partial)
        else:
            partial.write_bytes(content)
        partial.replace(file)
