"""Shows messages in a reader's language, from gettext catalogues."""

from manifest_studio.i18n.languages import BUNDLED, Languages, bundled_translator
from manifest_studio.i18n.reader import (
    reader_translator,
    reading_with,
    tr,
    translated,
    trc,
    trn,
)
from manifest_studio.i18n.storage import dump_message, load_message
from manifest_studio.i18n.translator import ENGLISH, Translator, in_english

__all__ = [
    "BUNDLED",
    "ENGLISH",
    "Languages",
    "Translator",
    "bundled_translator",
    "dump_message",
    "in_english",
    "load_message",
    "reader_translator",
    "reading_with",
    "tr",
    "translated",
    "trc",
    "trn",
]
