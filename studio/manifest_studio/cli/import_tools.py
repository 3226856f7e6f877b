"""Runs the `import` command."""

import argparse
from pathlib import Path

from manifest_server.check import check_manifest, tally
from manifest_server.common.console import FINE
from manifest_server.common.errors import InputError
from manifest_server.common.words import listed, printable
from manifest_server.manifest import manifest_file, read_bytes, read_project
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_studio.catalog.edits.folders import start_folder, write_design
from manifest_studio.design.draft import Draft
from manifest_studio.design.labels import label
from manifest_studio.importers import formats, mcp_servers, wording
from manifest_studio.importers.imported_tools import ImportedTools
from manifest_studio.projects import editable_manifest


def import_tools(options: argparse.Namespace) -> int:
    if bool(options.source) == bool(options.command):
        raise InputError(
            "Give either a SOURCE, which is a file or an address, or -- and a command."
        )
    if options.source and options.source.lower().endswith(wording.ENDINGS):
        return _reword(Path(options.source), options.output)
    imported = _read_source(options)
    if options.base_url and not imported.is_an_api:
        raise InputError("--base-url goes with an OpenAPI document.")
    picked = imported.named(options.operation)
    draft = imported.draft(picked, options.base_url or "")
    start_folder(options.output, draft)
    lines = [
        f"{imported.format}: imported {len(picked):,} {'tool' if len(picked) == 1 else 'tools'}.",
        *imported.report(picked),
    ]
    if posts := [
        tool.name for tool in imported.candidates if tool.needs_confirming and not options.operation
    ]:
        lines.append(
            "A POST is taken only by --operation, which confirms that it only searches: "
            f"{listed(posts)}."
        )
    if imported.is_an_api and not draft.binding.sources["api"]["address"]:
        lines.append(
            "The document gives no base address, so nothing can be served yet. Give it with "
            "--base-url."
        )
    lines.append(
        f"Wrote {options.output}. The design check: {tally(check_manifest(draft.manifest.raw))}."
    )
    print(*map(printable, lines), sep="\n")
    return FINE


def _read_source(options: argparse.Namespace) -> ImportedTools:
    if options.command:
        return mcp_servers.read_server(options.command, hosts_of_this_machine())
    if options.source.lower().startswith(("http://", "https://")):
        return formats.read_address(options.source, hosts_of_this_machine())
    return formats.read_file(read_bytes(Path(options.source)), Path(options.source).name)


def _reword(file: Path, path: Path) -> int:
    project = read_project(path)
    draft = Draft.of(editable_manifest(project.manifest, str(path)), project.binding, {})
    changes, strays = wording.rewordings_in(read_bytes(file), file.name, draft)
    taken = [change for change in changes if not change.caution]
    write_design(draft, wording.apply_rewordings(draft, taken), manifest_file(path))
    for change in changes:
        field = label(change.address, draft)
        print(f"Kept {field}. {change.caution}" if change.caution else f"Changed {field}.")
    applied = f"Applied {len(taken):,} {'change' if len(taken) == 1 else 'changes'}."
    print(*map(printable, strays), applied, sep="\n")
    return FINE
