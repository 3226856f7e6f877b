"""A contract for import-linter: other folders import only what a folder's `__all__` names."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class OfferedNames(Contract):
    """A folder offers its modules, its subfolders and its own names by listing them."""

    source_folders = fields.ListField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        breaches = [
            breach for folder in self.source_folders for breach in self._breaches(Path(folder))
        ]
        return ContractCheck(kept=not breaches, metadata={"breaches": breaches})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for breach in check.metadata["breaches"]:
            output.print_error(breach)

    def _breaches(self, source_folder: Path) -> Iterator[str]:
        for file in sorted(source_folder.rglob("*.py")):
            for line, dotted_name in _imports(file):
                for folder, name in self._steps(dotted_name):
                    if folder not in file.parents and name not in _offered_by(folder):
                        yield f"{file}:{line}: {name} is not in __all__ of {folder}/__init__.py"

    def _steps(self, dotted_name: str) -> Iterator[tuple[Path, str]]:
        """Yields each of our folders that an import passes through, with what it takes there."""
        parts = dotted_name.split(".")
        for source_folder in self.source_folders:
            # A top package's __all__ is the public interface. The layers rule its folders.
            for depth in range(2, len(parts)):
                folder = Path(source_folder, *parts[:depth])
                if (folder / "__init__.py").is_file():
                    yield folder, parts[depth]


def _imports(file: Path) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((node.lineno, prefix + alias.name) for alias in node.names)


@cache
def _offered_by(folder: Path) -> list[str]:
    for statement in ast.parse((folder / "__init__.py").read_bytes()).body:
        match statement:
            case ast.Assign(targets=[ast.Name("__all__")], value=names):
                return ast.literal_eval(names)
    return []
