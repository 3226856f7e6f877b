"""A real bare repository, and a developer who works in a clone of it."""

from tests.support import run

IDENTITY = ("-c", "user.name=Test developer", "-c", "user.email=developer@example.org")


class Office:
    def __init__(self, folder, empty=False):
        self.bare, self.clone = folder / "office.git", folder / "clone"
        run("git", "init", "--bare", "--initial-branch=trunk", self.bare)
        run("git", "clone", self.bare, self.clone)
        self.developer("symbolic-ref", "HEAD", "refs/heads/trunk")
        if not empty:
            (self.clone / "README.md").write_text("The office's code\n")
            self.push()

    def git(self, *arguments):
        return run("git", "-C", self.bare, *arguments).strip()

    def developer(self, *arguments):
        return run("git", "-C", self.clone, *IDENTITY, *arguments)

    def push(self):
        self.developer("add", "--all")
        self.developer("commit", "--allow-empty", "--message", "A developer's change")
        self.developer("push", "origin", "HEAD")

    def merge(self, branch, *options):
        self.developer("fetch")
        self.developer("merge", *options, f"origin/{branch}")
        self.push()

    def commits(self):
        return int(self.git("rev-list", "--all", "--count"))

    def hook(self, name, script):
        file = self.bare / "hooks" / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)
        return file
