"""Reads a project's language, in which the studio writes whatever becomes part of the project."""

import re
from typing import Any

from manifest_server.common.values import as_object, as_text
from manifest_studio.i18n import BUNDLED, Translator, bundled_translator

LANGUAGE_KEY = "language"
DEFAULT_LANGUAGE = "en"


def supported_language(tag: str) -> str:
    """Returns the bundled language for a tag such as "fr-CA", or else the default one."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return code if code in BUNDLED else DEFAULT_LANGUAGE


def translator_for(manifest: Any) -> Translator:
    """An office's own catalogues are not used, so that every machine writes the same words."""
    return bundled_translator(supported_language(as_text(as_object(manifest).get(LANGUAGE_KEY))))
