"""Shows messages in a reader's language, from gettext catalogues."""

from manifest_studio.i18n.languages import (
    BUNDLED,
    Languages,
    accepted_languages,
    bundled_translator,
)
from manifest_studio.i18n.reader import (
    in_reader_language,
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
    "accepted_languages",
    "bundled_translator",
    "dump_message",
    "in_english",
    "in_reader_language",
    "load_message",
    "reader_translator",
    "reading_with",
    "tr",
    "translated",
    "trc",
    "trn",
]
