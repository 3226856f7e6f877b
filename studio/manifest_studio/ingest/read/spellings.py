"""Keeps one spelling for each code, so that "ken" and "KEN" do not become two places."""

import re
import unicodedata

from manifest_studio.ingest.notation.marks import likeness


class CodeSpellings:
    """Remembers the first spelling of each code, and the code that each alias stands for."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], str] = {}
        self._exact: set[tuple[str, str]] = set()
        self._codes_by_alias: dict[tuple[str, str], str] = {}

    def know(self, codelist: str, code: str) -> None:
        """Records one of the project's codes, whose spelling is then kept."""
        self._exact.add((codelist, code))
        self._known.setdefault((codelist, likeness(code)), code)

    def know_alias(self, codelist: str, alias: str, code: str) -> None:
        self.know(codelist, alias)
        self._codes_by_alias[codelist, alias] = code

    def present(self, codelist: str, spelling: str) -> str:
        """Returns the code that a spelling from `of` was merged into, or else that spelling."""
        return self._codes_by_alias.get((codelist, spelling), spelling)

    def of(self, codelist: str, text: str) -> str:
        """Returns the spelling to use for a code: the project's, or else the first that was met."""
        # ="004" and '004 are how spreadsheets are kept from dropping the zeros.
        code = re.sub(r"""^="(.*)"$|^'(?=\d)|[\u200b\ufeff]""", r"\1", text)
        code = " ".join(unicodedata.normalize("NFC", code).split())
        if not code or (codelist, code) in self._exact:
            return code
        return self._known.setdefault((codelist, likeness(code)), code)
