"""Checks and chooses the repository and the folder that a project is published to."""

import re
from pathlib import Path
from urllib.parse import quote, unquote, urlencode

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.export.naming import package_name
from manifest_studio.people import NotAllowed, Role
from manifest_studio.settings import USUAL_FOLDER, Settings
from manifest_studio.workspace import destinations
from manifest_studio.workspace.destinations import Destination
from manifest_studio.workspace.editing import Editing

_REMOTE = re.compile(
    r"""
    (?: (?:https?|ssh|git):// (?:[^/@]+@)? (?P<host>[^/:@]+) (?::\d+)? /
      | (?:[\w.-]+@)? (?P<ssh_host>\w[\w.-]+) :(?!//)   # as in git@host:path
    )
    (?P<path>.+?) (?:\.git)? /?
    """,
    re.VERBOSE,
)


def checked_address(address: str) -> str:
    address = address.strip()
    if re.match(r"https?://[^/]*:[^/]*@|https?://[^/@]{30,}@", address):
        raise InputError(
            tr("Leave the password or token out of the address: git keeps those itself.")
        )
    is_plain = address.isprintable() and not address.startswith("-") and "::" not in address
    if is_plain and (address.startswith("file://") or _REMOTE.fullmatch(address)):
        return address
    if is_plain and address and Path(address).expanduser().is_absolute():
        return str(Path(address).expanduser())
    raise InputError(
        tr(
            "{address} is not a repository's address. Give a full path on this computer, or "
            "an address such as https://git.example.org/office/tools.git.",
            address=quoted(address),
        )
    )


def checked_folder(folder: str) -> str:
    steps = [step for step in re.split(r"[/\\]", folder.strip()) if step not in ("", ".")]
    if not all(re.fullmatch(r"\w([\w .-]*\w)?", step) for step in steps):
        raise InputError(
            tr(
                "{folder} is not a folder inside the repository. Write it like mcp/statistics.",
                folder=quoted(folder),
            )
        )
    return "/".join(steps)


def destination_of(editing: Editing, settings: Settings) -> Destination | None:
    stored = destinations.read(editing)
    if not settings.repository:
        return stored if settings.is_alone else None
    address, branch = operators_address(settings), settings.repository.branch
    # The folder is kept once it has been used, so that renaming the server does not move it.
    if stored and stored.address == address and is_allowed_folder(settings, stored.folder):
        return stored._replace(branch=branch)
    folder = _folder_pattern(settings).replace(USUAL_FOLDER, package_name(editing.draft().manifest))
    return Destination(address, checked_folder(folder), branch, {})


def operators_address(settings: Settings) -> str:
    return checked_address(settings.repository.address if settings.repository else "")


def _folder_pattern(settings: Settings) -> str:
    return settings.repository.folder if settings.repository else USUAL_FOLDER


def is_allowed_folder(settings: Settings, folder: str) -> bool:
    stand_in = "SERVER0NAME"
    pattern = checked_folder(_folder_pattern(settings).replace(USUAL_FOLDER, stand_in))
    matches = re.fullmatch(re.escape(pattern).replace(stand_in, "[^/]+"), folder)
    return bool(matches) or not settings.repository


def require_free_choice(settings: Settings) -> None:
    """Refuses unless the person works alone, and the operator has set no repository."""
    if settings.repository or not settings.is_alone:
        raise NotAllowed(tr("In this studio, your IT colleagues choose the repository."))


def choose(editing: Editing, settings: Settings, address: str, folder: str) -> None:
    """Sets the project's repository. An empty address means none."""
    editing.person.require(Role.PUBLISHER)
    require_free_choice(settings)
    chosen = (
        Destination(checked_address(address), checked_folder(folder), "", {})
        if address.strip()
        else None
    )
    if chosen and Path(chosen.address).is_absolute() and not Path(chosen.address).is_dir():
        raise InputError(
            tr("There is no folder {folder} on this computer.", folder=quoted(chosen.address))
        )
    present = destination_of(editing, settings)
    if not (
        chosen and present and (chosen.address, chosen.folder) == (present.address, present.folder)
    ):
        destinations.save(editing, chosen)


def projects_sharing(editing: Editing, destination: Destination) -> list[str]:
    """Names the workspace's other projects that use the same folder of the repository."""
    others = destinations.of_other_projects(editing)
    return [name for name, other in others if other.seen and _place(other) == _place(destination)]


def _place(destination: Destination) -> tuple[str, str]:
    """Returns a key that ignores how an address is written, and letter case as Windows does."""
    remote = _REMOTE.fullmatch(destination.address)
    repository = (
        f"{remote['host'] or remote['ssh_host']}/{remote['path'].strip('/')}".casefold()
        if remote
        else str(Path(destination.address.removeprefix("file://")).resolve())
    )
    return repository, destination.folder.casefold()


def pull_request_link(address: str, target: str, branch: str) -> str:
    """Returns the page that asks for a merge, if the host's name says GitHub or GitLab."""
    match = _REMOTE.fullmatch(address)
    if match is None or branch == target:
        return ""
    host = (match["host"] or match["ssh_host"]).lower()
    # The port of an SSH address says nothing about the website's.
    web = re.match(r"(https?://)(?:[^/@]+@)?([^/]+)", address)
    origin = web[1] + web[2] if web else f"https://{host}"
    site = f"{origin}/{quote(unquote(match['path']).lstrip('/'))}"
    if "github" in host:
        return f"{site}/compare/{quote(target)}...{quote(branch)}?expand=1"
    branches = {"merge_request[source_branch]": branch, "merge_request[target_branch]": target}
    return f"{site}/-/merge_requests/new?{urlencode(branches)}" if "gitlab" in host else ""
