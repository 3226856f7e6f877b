"""Makes small pieces of the pages' own HTML."""

from manifest_server.common.values import compact
from manifest_studio.common.markup import Html, tag


def action(
    label: str, *payload: str, element: str = "button", css: str = "ms-action", **attributes: str
) -> Html:
    """Returns a button for `components.markup`, which reports `payload` when it is pressed."""
    return tag(element, label, css=css, data_action=compact(payload), **attributes)


def note(kind: str, *children: str) -> Html:
    """Returns a coloured box. Its kind is error, warning, suggestion or good."""
    role = {"role": "alert"} if kind == "error" else {}
    return tag("div", *children, css=f"ms-note ms-{kind}", **role)
