"""Starts the studio's web server on a workspace."""

import os
import platform
import re
import sqlite3
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware

from manifest_server.common.errors import InputError
from manifest_server.common.network import allowed_hosts, require_free_port
from manifest_server.common.values import walk
from manifest_studio import projects
from manifest_studio.common import bundled
from manifest_studio.i18n import Languages
from manifest_studio.settings import FILE_NAME, Settings, read_settings
from manifest_studio.ui.frame.sign_in import login_secrets
from manifest_studio.ui.web import language, page_routes, upload_route
from manifest_studio.ui.web.access import RoleCheck
from manifest_studio.ui.web.guard import Guard
from manifest_studio.workspace import TRANSLATIONS_FOLDER, Workspace, operator_log, usual_folder

_USUAL_PORTS = range(8501, 8521)


def launch(
    folder: Path | None, host: str, port: int | None, *, open_browser: bool, allow_anyone: bool
) -> None:
    folder = (folder or usual_folder()).resolve()
    settings = read_settings(folder, on_loopback=_is_loopback(host))
    if not (settings.is_alone or settings.has_sign_in or allow_anyone):
        raise InputError(
            f"Others could reach this studio and change everything. Set up sign-in in "
            f"{folder / FILE_NAME}, or add --allow-anyone if that is what you mean."
        )
    languages = Languages(folder / TRANSLATIONS_FOLDER)
    port = _free_port(host, port)
    host_names = allowed_hosts(host, urlsplit(settings.address).hostname or "")
    if settings.proxy:
        # Otherwise uvicorn would give the guard the visitor's address in place of the proxy's.
        os.environ["FORWARDED_ALLOW_IPS"] = ""
    shown_host = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host

    @asynccontextmanager
    async def announce(_: object) -> AsyncIterator[None]:
        address = f"http://{shown_host}:{port}"
        operator_log.take_over_library_logs()  # only now has Streamlit set them all up
        _record_start(address, settings)
        if open_browser:
            threading.Timer(0.5, webbrowser.open, [address]).start()
        print(f"Manifest Studio is at {address}", flush=True)
        print(f"Drafts are kept in {folder}. Press Ctrl+C to stop.", flush=True)
        yield
        operator_log.record("stopped")

    with operator_log.logging_to(folder), closing(Workspace(folder)) as workspace:
        projects.ensure_a_project(workspace)

        def main() -> None:
            # Its components can be registered only once Streamlit is running.
            from manifest_studio.ui.app import draw

            draw(workspace, settings, languages)

        # Headless always: otherwise Streamlit also updates files of its own in the home folder.
        listening = {"server.address": host, "server.port": port, "server.headless": True}
        app = st.App(
            main,
            secrets=login_secrets(settings, folder),
            lifespan=announce,
            routes=[page_routes.ROUTES, upload_route.ROUTE, language.choice_route(languages)],
            middleware=[
                Middleware(language.ReaderLanguage, languages=languages),
                Middleware(Guard, hosts=host_names, settings=settings),
                Middleware(RoleCheck, settings=settings),
            ],
        )
        if address := settings.address:
            listening["server.corsAllowedOrigins"] = [address]
        app.run(config=_bundled_config() | listening)


def _record_start(address: str, settings: Settings) -> None:
    operator_log.record(
        "started",
        release=version("manifest-studio"),
        python=platform.python_version(),
        sqlite=sqlite3.sqlite_version,
        address=address,
        sign_in="oidc" if settings.oidc else "proxy" if settings.proxy else None,
    )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _free_port(host: str, asked: int | None) -> int:
    for port in _USUAL_PORTS if asked is None else ():
        with suppress(InputError):
            require_free_port(host, port)
            return port
    port = _USUAL_PORTS[0] if asked is None else asked
    require_free_port(host, port)
    return port


def _bundled_config() -> dict[str, Any]:
    """Returns the bundled options, less those that the operator set in the environment."""
    sections = tomllib.loads(bundled.STREAMLIT_CONFIG.read_text(encoding="utf-8"))
    options = {
        ".".join(map(str, path)): value
        for path, value in walk(sections)
        if not isinstance(value, dict) and isinstance(path[-1], str)
    }
    return {
        option: value
        for option, value in options.items()
        if _environment_variable(option) not in os.environ
    }


def _environment_variable(option: str) -> str:
    return "STREAMLIT_" + re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", option).upper()
