"""A Dockerfile's own commands, run without an engine in a new environment."""

import json
import os
import re
import shlex
import shutil
import sys
from functools import partial

from tests.support import run

# Without the compiled catalogues, as in a fresh clone.
_copy_source = partial(shutil.copytree, ignore=shutil.ignore_patterns("*.mo"))


class Image:
    def __init__(self, context, folder):
        text = (context / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", " ")
        self.steps = re.findall(r"(?m)^([A-Z]+) (.*)", text)
        self.folder, self.programs = folder / "workdir", folder / "environment" / "bin"
        for name in re.findall(r"(?m)^!(.*)", (context / ".dockerignore").read_text("utf-8")):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            if (context / name).exists():
                copy = _copy_source if (context / name).is_dir() else shutil.copy
                copy(context / name, self.folder / name)
        run(sys.executable, "-m", "venv", self.programs.parent)
        variables = " ".join(self.said("ENV")).replace("/tmp/", f"{folder}/")
        self.environment = os.environ | dict(setting.split("=") for setting in variables.split())
        # The others install Debian's packages and add a user, which this machine must be spared.
        for line in (line for line in self.said("RUN") if line.startswith("python ")):
            run(*self._own(shlex.split(line)), cwd=self.folder)

    def said(self, instruction):
        return [rest for name, rest in self.steps if name == instruction]

    def command(self, instruction, replaced):
        """With this machine's port and folders in place of the container's."""
        line = self.said(instruction)[-1]
        for old, new in replaced.items():
            line = line.replace(old, str(new))
        return self._own(json.loads(line[line.index("[") :]))

    def _own(self, words):
        return [self.programs / words[0], *words[1:]]
