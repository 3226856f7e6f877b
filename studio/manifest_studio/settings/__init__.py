"""The operator's settings are read from settings.toml. docs/running.md describes each."""

from manifest_studio.settings.assistants import AZURE_VERSION, Assistant
from manifest_studio.settings.models import KEYS, USUAL_FOLDER, ProxySettings, Settings
from manifest_studio.settings.reader import FILE_NAME, read_settings

__all__ = [
    "AZURE_VERSION",
    "FILE_NAME",
    "KEYS",
    "USUAL_FOLDER",
    "Assistant",
    "ProxySettings",
    "Settings",
    "read_settings",
]
