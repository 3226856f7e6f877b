"""Reduces a server's name, version and address to forms that are safe anywhere."""

import re

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.words import fold
from manifest_server.manifest import Manifest
from manifest_server.outbound.hosts import service_address
from manifest_studio.export.manifest import has_draft_version

MAKER = "Manifest Studio"


def package_name(manifest: Manifest) -> str:
    """Returns a name that is safe in a file name, a command and a package."""
    return "-".join(re.findall(r"[a-z0-9]+", fold(manifest.server)))[:60].strip("-") or "statistics"


def _release(manifest: Manifest) -> str:
    version = re.match(r"v?([0-9]+(\.[0-9]+)*)", manifest.version)
    return version[1] if version else "0"


def package_version(manifest: Manifest) -> str:
    return _release(manifest) + (".dev0" if has_draft_version(manifest) else "")


def semantic_version(manifest: Manifest) -> str:
    numbers = [*_release(manifest).split("."), "0", "0"][:3]
    version = ".".join(number.lstrip("0") or "0" for number in numbers)
    return f"{version}-draft" if has_draft_version(manifest) else version


def public_address(manifest: Manifest) -> str:
    """Returns the checked address, or an empty text if there is none."""
    if not (written := manifest.text("publicAddress").strip()):
        return ""
    try:
        return service_address(written, keep_slash=True)
    except InputError as error:
        raise InputError(sentences(tr("The public address cannot be used."), str(error))) from None
