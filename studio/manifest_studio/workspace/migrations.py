"""The workspace's format. Each step takes a database from one version to the next.

A released step is never edited: add another.
"""

STEPS: list[str] = [
    """
    CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        head INTEGER REFERENCES revisions,
        removed INTEGER NOT NULL DEFAULT 0
    );
    -- Every saved state of a draft, as compressed JSON. Never changed or deleted.
    CREATE TABLE revisions (id INTEGER PRIMARY KEY, content BLOB NOT NULL);
    -- What people see as one step: a run of typing moves `after` along.
    CREATE TABLE changes (
        id INTEGER PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        before INTEGER REFERENCES revisions,
        after INTEGER NOT NULL REFERENCES revisions,
        browser TEXT NOT NULL,
        author TEXT NOT NULL,
        label TEXT NOT NULL,
        field TEXT,
        at REAL NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('done', 'undone', 'final'))
    );
    CREATE INDEX changes_in_order ON changes (project, id);
    CREATE INDEX changes_to_undo ON changes (project, browser, state, id);
    -- A text that met another on the same field, and waits for its writer to choose.
    CREATE TABLE conflicts (
        project TEXT NOT NULL REFERENCES projects,
        browser TEXT NOT NULL,
        field TEXT NOT NULL,
        label TEXT NOT NULL,
        value TEXT,
        PRIMARY KEY (project, browser, field)
    )
    """,
]
