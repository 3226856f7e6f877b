"""Finds out who is at the browser, and asks them to sign in where that is needed."""

import logging
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote

import streamlit as st

from manifest_studio.common.markup import literal
from manifest_studio.i18n import tr
from manifest_studio.people import Person
from manifest_studio.settings import Settings
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.web.access import account_from_provider, account_from_proxy
from manifest_studio.ui.web.guard import BROWSER_COOKIE, RETURN_COOKIE
from manifest_studio.workspace import Workspace, operator_log


def login_secrets(settings: Settings, workspace: Path) -> dict[str, Any]:
    """Returns the secrets that st.login needs."""
    if not settings.oidc:
        return {}
    key_file = workspace / "cookie.key"  # kept, so that a restart signs nobody out
    with suppress(FileExistsError):
        key_file.touch(mode=0o600, exist_ok=False)
    if not key_file.read_text():
        key_file.write_text(secrets.token_hex(32))
    auth = {
        "redirect_uri": settings.address.rstrip("/") + "/oauth2callback",
        "cookie_secret": key_file.read_text(),
        "client_id": settings.oidc.client_id,
        "client_secret": os.environ[settings.oidc.client_secret_variable],
        "server_metadata_url": settings.oidc.server_metadata_url,
    }
    return {"auth": auth}


def visitor(workspace: Workspace, settings: Settings) -> Person | None:
    """Returns the person, or draws why they may see nothing and returns None."""
    if not settings.has_sign_in:
        return workspace.person("browser:" + st.context.cookies.get(BROWSER_COOKIE, ""))
    if settings.oidc:
        account, name = account_from_provider(settings, st.user.to_dict())
    else:
        account, name = account_from_proxy(settings, st.context.headers.get_all)
    if account and (role := settings.role_of(account)):
        email = account if "@" in account else ""
        return Person(f"account:{account.lower()}", " ".join(name.split()) or account, email, role)
    with st.container(width=480):
        st.title("Manifest Studio")
        if account:
            _record_refusal("no role", account)
            st.write(
                tr(
                    "{account} has no role in this studio. Ask your IT colleagues.",
                    account=literal(account),
                )
            )
        elif settings.proxy:
            _record_refusal("no account header")
            st.write(tr("You are not signed in. Open the studio at your office's address for it."))
        elif st.user.is_logged_in and not st.user.get(settings.account_claim):
            _record_refusal("no account claim")
            st.write(
                tr(
                    "Your office's sign-in did not send the claim {claim}, so you cannot be given "
                    "a role. Ask your IT colleagues to name one that it does send in the setting "
                    "`oidc.account_claim`.",
                    claim=literal(settings.account_claim),
                )
            )
        elif st.user.is_logged_in:
            _record_refusal("unconfirmed address")
            st.write(
                tr("Your account has no confirmed email address, so it cannot be given a role.")
            )
        else:
            st.write(tr("Sign in with your office's account to see its projects."))
            st.button(tr("Sign in"), type="primary", on_click=st.login)  # noqa: TID251
        sign_out_button(settings)
    return None


@dataclass
class _Refusal:
    is_recorded: bool = False


def _record_refusal(cause: str, account: str | None = None) -> None:
    """Logs a refusal once for each visit, however often its page is drawn."""
    refusal = state_of(_Refusal)
    if not refusal.is_recorded:
        refusal.is_recorded = True
        operator_log.record("sign-in refused", logging.WARNING, cause=cause, account=account)


def sign_out_button(settings: Settings) -> None:
    if settings.oidc and st.user.is_logged_in:
        st.button(tr("Sign out"), type="tertiary", on_click=st.logout)  # noqa: TID251


def place_asked_for() -> dict[str, str]:
    """Returns the address's parameters or, after a sign-in, those of the link that led to it."""
    return st.query_params.to_dict() or dict(
        parse_qsl(unquote(st.context.cookies.get(RETURN_COOKIE, "")))
    )
