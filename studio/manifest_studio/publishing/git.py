"""Reaches the office's repository through a bare copy in the workspace, with no checkout."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from pathlib import Path
from typing import IO

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr
from manifest_server.common.words import shortened
from manifest_studio.design.draft import digest_of
from manifest_studio.export.files import Files
from manifest_studio.people import Person

TIMEOUT_SECONDS = 120.0

_WITHOUT_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",  # not ext::, which runs a command
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_REMOTE = "refs/remotes/office/"
_SIGN_IN_FAILURES = (
    r"could not read (Username|Password)|Authentication failed|Permission denied|Host key"
)


class GitFailed(ExplainedError):
    """Git could not do it. The draft and the review are as they were."""


class _Access(Enum):
    """Says whether a command works on our copy alone, or contacts the office's repository."""

    LOCAL = auto()
    FETCH = auto()
    PUSH = auto()


class Repository:
    def __init__(self, workspace: Path, address: str) -> None:
        self.address = address
        self._copy = workspace / "repositories" / f"{digest_of(address)[:16]}.git"

    def fetch(self) -> dict[str, str]:
        """Brings our copy up to date, and returns the commit at the tip of each branch."""
        self._copy.mkdir(parents=True, exist_ok=True)
        self._git("init", "--bare", "--quiet")
        # The plus lets our copy follow a rewritten branch. Nothing is forced the other way.
        branches = f"+refs/heads/*:{_REMOTE}*"
        self._git(
            "fetch", "--prune", "--no-tags", "--", self.address, branches, access=_Access.FETCH
        )
        lines = self._text(
            "for-each-ref", "--format=%(refname) %(objectname)", _REMOTE
        ).splitlines()
        return dict(line.removeprefix(_REMOTE).split(" ") for line in lines)

    def default_branch(self, tips: Mapping[str, str]) -> str:
        head = self._text("ls-remote", "--symref", "--", self.address, "HEAD", access=_Access.FETCH)
        if not head and (Path(self.address) / "HEAD").is_file():  # empty, and so silent about it
            head = (Path(self.address) / "HEAD").read_text(encoding="utf-8")
        named = re.findall(r"^ref: refs/heads/(\S+)", head)
        existing = [name for name in (*named, "main", "master", *tips) if name in tips]
        return str([*existing, *named, "main"][0])

    def has_commit(self, commit: str) -> bool:
        return not self._text("cat-file", "--batch-check", stdin=commit.encode()).endswith(
            "missing"
        )

    def contains(self, tip: str, commit: str) -> bool:
        return self.has_commit(commit) and not self._text("rev-list", "-1", commit, f"^{tip}")

    def merge_base(self, tip: str, other_tip: str) -> str | None:
        """Returns the commit where two branches parted, or None if they share no history."""
        try:
            return self._text("merge-base", tip, other_tip)
        except GitFailed:
            return None

    def files(self, commit: str | None, folder: str = "") -> dict[str, str]:
        """Returns the blob of each file under `folder` that is no link, by its path from there."""
        listing = self._git("ls-tree", "-rz", commit).decode(errors="replace") if commit else ""
        prefix = f"{folder}/" if folder else ""
        entries = re.findall(r"100\d{3} blob (\w+)\t([^\0]+)", listing)
        return {
            path.removeprefix(prefix): blob for blob, path in entries if path.startswith(prefix)
        }

    def blob(self, blob: str) -> IO[bytes]:
        stream = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
        self._git("cat-file", "blob", blob, into=stream)
        stream.seek(0)
        return stream

    def store(self, files: Files) -> dict[str, str]:
        """Adds the files' content to our copy, and returns each one's blob."""
        command = "hash-object", "-w", "--no-filters", "--stdin"
        return {
            name: self._text(*command, stdin=file.read_bytes() if isinstance(file, Path) else file)
            for name, file in files.items()
        }

    def write_tree(self, parent: str | None, put: Mapping[str, str], remove: Iterable[str]) -> str:
        """Returns the tree of `parent`, with these blobs put in and these paths removed."""
        with tempfile.TemporaryDirectory(dir=self._copy) as scratch:
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            self._git("read-tree", parent or "--empty", variables=index)
            zeros = "0" * len(parent or "")  # only a parent has files to remove
            entries = [f"0 {zeros}\t{path}\0" for path in remove]
            entries += [f"100644 {blob}\t{path}\0" for path, blob in put.items()]
            self._git(
                "update-index",
                "-z",
                "--index-info",
                stdin="".join(entries).encode(),
                variables=index,
            )
            return self._text("write-tree", variables=index)

    def changed_paths(self, parent: str, tree: str) -> list[str]:
        return (
            self._git("diff-tree", "-r", "-z", "--name-only", parent, tree)
            .decode(errors="replace")
            .split("\0")[:-1]
        )

    def commit(self, tree: str, parents: Iterable[str], author: Person, message: str) -> str:
        email = author.email or self._setting("user.email") or "unknown@manifest-studio.invalid"
        identity = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in (("NAME", author.name), ("EMAIL", email))
        }
        options = [word for parent in parents for word in ("-p", parent)]
        # Unlike git commit, commit-tree does not read this setting.
        if self._setting("commit.gpgsign", "--type=bool") != "true":
            return self._text(
                "commit-tree", tree, *options, stdin=message.encode(), variables=identity
            )
        # The key is the machine's, and hosts verify a signature against the committer's address.
        for key in ("name", "email"):
            if configured := self._setting(f"committer.{key}") or self._setting(f"user.{key}"):
                identity[f"GIT_COMMITTER_{key.upper()}"] = configured
        try:
            return self._text(
                "commit-tree", "-S", tree, *options, stdin=message.encode(), variables=identity
            )
        except GitFailed as failure:
            raise GitFailed(
                tr(
                    "Git on this computer is set to sign commits (commit.gpgsign), and this one "
                    "could not be signed. {cause}",
                    cause=str(failure),
                )
            ) from None

    def push(self, commit: str, branch: str) -> None:
        self._git("push", "--", self.address, f"{commit}:refs/heads/{branch}", access=_Access.PUSH)

    def _setting(self, name: str, *options: str) -> str:
        return self._text("config", *options, "--default", "", "--get", name)

    def _text(
        self,
        *arguments: str,
        stdin: bytes = b"",
        variables: Mapping[str, str] = {},
        access: _Access = _Access.LOCAL,
    ) -> str:
        output = self._git(*arguments, stdin=stdin, variables=variables, access=access)
        return output.decode(errors="replace").strip()

    def _git(
        self,
        *arguments: str,
        stdin: bytes = b"",
        variables: Mapping[str, str] = {},
        into: IO[bytes] | None = None,
        access: _Access = _Access.LOCAL,
    ) -> bytes:
        """Runs a command on our copy, and returns its output unless that goes `into` a file."""
        environment = self._environment(access) | dict(variables)
        try:
            # Not pipes: on Windows a time-out waits for them, and git's helpers keep them open.
            with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
                status = subprocess.run(
                    ["git", f"--git-dir={self._copy}", *arguments],
                    input=stdin,
                    stdout=into or output,
                    stderr=errors,
                    env=environment,
                    timeout=TIMEOUT_SECONDS,
                    start_new_session=True,  # with no terminal, nothing can ask on one
                    check=False,
                ).returncode
                stream = errors if status else output
                stream.seek(0)
                text = stream.read()
        except FileNotFoundError:
            raise GitFailed(
                tr("Git is not installed on this computer. Ask IT to install it.")
            ) from None
        except subprocess.TimeoutExpired:
            cause = tr("it gave no answer in {seconds:g} seconds.", seconds=TIMEOUT_SECONDS)
            raise _failure(access, cause) from None
        if status:
            raise _failure(access, _cause_in(text.decode(errors="replace"), access))
        return text

    def _environment(self, access: _Access) -> dict[str, str]:
        environment = {
            name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY
        }
        if access is not _Access.LOCAL and not (
            {"GIT_SSH", "GIT_SSH_COMMAND"} & environment.keys() or self._setting("core.sshCommand")
        ):
            environment["GIT_SSH_COMMAND"] = "ssh -o BatchMode=yes"
        return environment | _WITHOUT_PROMPTS


def _failure(access: _Access, cause: str) -> GitFailed:
    if access is _Access.FETCH:
        return GitFailed(tr("The repository could not be reached: {cause}", cause=cause))
    if access is _Access.PUSH:
        return GitFailed(tr("The repository could not be written to: {cause}", cause=cause))
    return GitFailed(tr("The repository could not be read: {cause}", cause=cause))


def _cause_in(errors: str, access: _Access) -> str:
    """Explains git's errors, which LC_ALL=C keeps in English, and quotes them."""
    lines = [
        line.strip()
        for line in errors.splitlines()
        if line.strip() and not line.startswith("hint:")
    ]
    output = shortened(re.sub(r"://[^/@\s]+@", "://", "\n".join(lines)), 800)
    # Translators: each of these follows a colon, as in "The repository could not be read: ".
    if re.search(_SIGN_IN_FAILURES, errors):
        return tr(
            "this computer is not signed in to it. Ask IT to set that up. Git said:\n{output}",
            output=output,
        )
    if "rejected]" in errors:
        return tr("it refused the change. It said:\n{output}", output=output)
    if access is _Access.LOCAL:
        return tr("ask IT to look into it. Git said:\n{output}", output=output)
    return tr("check its address and the network. Git said:\n{output}", output=output)
