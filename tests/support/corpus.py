"""Real tool lists from ../shared as manifests, so that rules and previews can be tried on them."""

from functools import cache

from manifest_studio.importers.formats import read_file
from tests.support import shared


@cache
def corpus_manifests():
    files = sorted(shared("corpus/toollists").glob("*.json"))
    found = {file.stem: read_file(file.read_bytes(), file.name) for file in files}
    return {
        name: tool_list.draft(tool_list.named([])).manifest.raw for name, tool_list in found.items()
    }
