"""Holds the pages, and is the only folder that imports Streamlit.

Each page has a folder with a `page.py`. `frame` surrounds them, `widgets` holds what they share,
`session` holds their state and carries out their commands, and `web` holds the HTTP routes.
"""

__all__ = ["launch"]
