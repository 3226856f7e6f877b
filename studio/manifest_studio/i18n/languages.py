"""Offers the languages that ship with the studio, and those that an office adds."""

from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations
from pathlib import Path

from manifest_studio.i18n.translator import ENGLISH, Translator

LOCALES = Path(__file__).with_name("locales")
BUNDLED = ("en", "fr", "es")
"""A project can be written in these."""


@cache
def bundled_translator(code: str) -> Translator:
    return ENGLISH if code == "en" else Translator(code, _bundled_catalogue(code))


class Languages:
    """An office's `.po` files correct the bundled languages and add others. They are read once."""

    def __init__(self, office_folder: Path) -> None:
        self.translators = {code: bundled_translator(code) for code in BUNDLED}
        for file in sorted(office_folder.glob("*.po")):
            from manifest_studio.i18n.po_files import read_catalogue  # Babel is slow to import

            code, catalogue = read_catalogue(file)
            if code in BUNDLED and code != "en":
                catalogue.add_fallback(_bundled_catalogue(code))
            self.translators[code] = Translator(code, catalogue)

    def best_for(self, preferred: Iterable[str]) -> Translator:
        """Returns the first language on offer among tags such as "fr-CA", or else English."""
        known = {code.lower(): translator for code, translator in self.translators.items()}
        for tag in preferred:
            code = tag.strip().lower().replace("-", "_")
            if translator := known.get(code) or known.get(code.partition("_")[0]):
                return translator
        return known["en"]


def accepted_languages(header: str) -> list[str]:
    """Returns the tags of an Accept-Language header, in which a browser puts the best first."""
    return [entry.partition(";")[0].strip() for entry in header.split(",")]


@cache
def _bundled_catalogue(code: str) -> GNUTranslations:
    with (LOCALES / f"{code}.mo").open("rb") as file:
        return GNUTranslations(file)
