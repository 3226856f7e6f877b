"""Reads a `.po` file, and refuses a translation that could not be filled in."""

from collections.abc import Iterator
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po

from manifest_server.common.errors import InputError
from manifest_server.common.words import listed, quoted


def read_catalogue(file: Path) -> tuple[str, GNUTranslations]:
    """Returns the code of the language that names the file, and its translations."""
    try:
        locale = Locale.parse(file.stem.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise InputError(f"{file} must be named for its language, as pt.po or pt_BR.po.") from None
    try:
        with file.open("rb") as stream:
            catalogue = read_po(stream, locale, abort_invalid=True)
    except (OSError, ValueError, PoFileError) as error:
        raise InputError(f"{file} cannot be read as a .po file: {error}") from None
    if fault := next(faults_in(catalogue), None):
        raise InputError(f"{file}: {fault}")
    compiled = BytesIO()
    write_mo(compiled, catalogue)
    return str(locale), GNUTranslations(BytesIO(compiled.getvalue()))


def faults_in(catalogue: Catalog) -> Iterator[str]:
    """Yields a sentence for each translation whose parameters are not those of its English."""
    for entry in catalogue:
        if entry.id and not entry.fuzzy and (fault := _fault_of(entry)):
            yield f"the translation of {quoted(_forms(entry.id)[0])} {fault}"


def _fault_of(entry: Message) -> str | None:
    wanted = set().union(*map(_parameters, _forms(entry.id)))
    # A language may say "a table" for one, and so leave the number out.
    optional = {name for name in wanted if entry.pluralizable and name.startswith("{count")}
    for translation in filter(None, _forms(entry.string)):
        try:
            written = _parameters(translation)
        except ValueError:
            return "has a brace that is not closed. Write a brace that is meant as text twice."
        if written - optional != wanted - optional:
            return f"must have exactly these parameters: {listed(sorted(wanted)) or 'none'}."
    return None


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or ())


def _parameters(template: str) -> set[str]:
    """Returns each parameter with its format, short of a date's, which a language may reorder."""
    return {
        f"{{{name}:%…}}" if form and form[0] == "%" else f"{{{name}{':' if form else ''}{form}}}"
        for _, name, form, _ in Formatter().parse(template)
        if name is not None
    }
