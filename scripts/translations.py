"""Brings the catalogues up to date with the messages in the code, and compiles them.

python -m scripts.translations
"""

from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from manifest_studio.i18n.languages import LOCALES

REPOSITORY = Path(__file__).parents[1]
KEYWORDS = {"tr": None, "trn": (1, 2), "trc": ((1, "c"), 2)}


def messages_in_code() -> Catalog:
    template = Catalog(project="Manifest Studio")
    for package in ("server/manifest_server", "studio/manifest_studio"):
        found = extract_from_dir(
            REPOSITORY / package, keywords=KEYWORDS, comment_tags=["Translators:"]
        )
        for file, line, text, comments, context in found:
            place = (f"{Path(package).name}/{Path(file).as_posix()}", line)
            entry = template.add(text, locations=[place], auto_comments=comments, context=context)
            entry.flags.discard("python-format")  # a percent sign here is never a placeholder
    return template


def read_catalogue(file: Path) -> Catalog:
    with file.open("rb") as stream:
        return read_po(stream)


def write_catalogue(file: Path, catalogue: Catalog) -> None:
    for entry in catalogue:
        entry.flags.discard("python-format")
    with file.open("wb") as stream:
        # Without line numbers, the file changes only when a message does.
        write_po(stream, catalogue, width=100, include_lineno=False, ignore_obsolete=True)
    with file.with_suffix(".mo").open("wb") as stream:
        write_mo(stream, catalogue)


def main() -> None:
    template = messages_in_code()
    for file in sorted(LOCALES.glob("*.po")):
        catalogue = read_catalogue(file)
        # Babel's guesses from like messages are mostly wrong, and hide what is still to do.
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        write_catalogue(file, catalogue)
        lacking = [entry.id for entry in catalogue if entry.id and not is_translated(entry)]
        print(f"{file}: {len(catalogue)} messages, {len(lacking)} to translate")
        for text in lacking:
            print(f"  {text!r}")


def is_translated(entry: Message) -> bool:
    return not entry.fuzzy and all(entry.string if entry.pluralizable else [entry.string])


if __name__ == "__main__":
    main()
