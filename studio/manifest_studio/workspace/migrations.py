"""Defines the workspace's format. Each step takes a database from one version to the next.

A released step is never edited: add another. A column named `browser` holds a `Person.id`.
"""

STEPS: list[str] = [
    """
    CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        head INTEGER REFERENCES revisions,
        removed INTEGER NOT NULL DEFAULT 0,
        activity INTEGER NOT NULL DEFAULT 0,  -- counts comments and decisions, for open pages
        destination TEXT  -- JSON: where it is published, and the commit last seen on each branch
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
    );
    CREATE TABLE unsent (
        project TEXT NOT NULL REFERENCES projects,
        browser TEXT NOT NULL,
        box TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (project, browser, box)
    );
    CREATE TABLE people (browser TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE threads (
        id INTEGER PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        field TEXT NOT NULL,
        label TEXT NOT NULL,
        resolved_at REAL
    );
    CREATE INDEX threads_of_project ON threads (project);
    CREATE TABLE comments (
        id INTEGER PRIMARY KEY,
        thread INTEGER NOT NULL REFERENCES threads,
        author TEXT NOT NULL,
        text TEXT NOT NULL,
        suggestion TEXT,
        accepted INTEGER NOT NULL DEFAULT 0,
        at REAL NOT NULL
    );
    CREATE INDEX comments_of_thread ON comments (thread);
    -- Requests, approvals and a meeting's decisions. Publishing closes those that are open.
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        publication INTEGER REFERENCES publications,
        kind TEXT NOT NULL,
        tool TEXT,
        fingerprint TEXT NOT NULL,
        browser TEXT NOT NULL,
        author TEXT NOT NULL,
        email TEXT NOT NULL,
        note TEXT NOT NULL,
        at REAL NOT NULL
    );
    CREATE INDEX decisions_open ON decisions (project, publication);
    CREATE TABLE publications (
        id INTEGER PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        revision INTEGER NOT NULL REFERENCES revisions,
        version TEXT NOT NULL,
        note TEXT NOT NULL,
        author TEXT NOT NULL,
        at REAL NOT NULL,
        git_commit TEXT NOT NULL,
        branch TEXT NOT NULL,
        link TEXT NOT NULL
    )
    """,
    """
    -- The last comparison with a running server. `design` is a digest of what was compared.
    CREATE TABLE comparisons (
        project TEXT PRIMARY KEY REFERENCES projects,
        address TEXT NOT NULL,
        at REAL NOT NULL,
        design TEXT NOT NULL,
        result TEXT NOT NULL
    )
    """,
    """
    -- `design` is a digest of all that the results depend on.
    CREATE TABLE trials (
        id INTEGER PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        kind TEXT NOT NULL CHECK (kind IN ('measured', 'person', 'pasted')),
        who TEXT NOT NULL,
        assistant TEXT NOT NULL,
        is_whole INTEGER NOT NULL,
        revision INTEGER NOT NULL REFERENCES revisions,
        design TEXT NOT NULL,
        questions INTEGER NOT NULL,
        at REAL NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('running', 'stopping', 'ended')),
        alive_at REAL NOT NULL,
        note TEXT NOT NULL
    );
    CREATE INDEX trials_of_project ON trials (project);
    CREATE TABLE trial_results (
        trial INTEGER NOT NULL REFERENCES trials,
        question TEXT NOT NULL,
        result TEXT NOT NULL,
        PRIMARY KEY (trial, question)
    );
    -- Those added on the page by someone who works alone. Their keys are never stored.
    CREATE TABLE assistants (
        name TEXT PRIMARY KEY, api TEXT NOT NULL, endpoint TEXT NOT NULL, model TEXT NOT NULL
    )
    """,
    """
    -- The state of the draft that a decision is about.
    ALTER TABLE decisions ADD COLUMN revision INTEGER REFERENCES revisions;
    UPDATE decisions SET revision = (
        SELECT COALESCE(MAX(after) FILTER (WHERE changes.at <= decisions.at), MIN(after))
        FROM changes WHERE changes.project = decisions.project
    );
    -- What the officer was told about files in the repository that were left as they were.
    ALTER TABLE publications ADD COLUMN notice TEXT NOT NULL DEFAULT '';
    -- As they were written when the version was published.
    CREATE TABLE minutes (
        publication INTEGER PRIMARY KEY REFERENCES publications,
        html TEXT NOT NULL,
        markdown TEXT NOT NULL
    );
    -- The states of a draft whose questions were handed out, to be put to a chat assistant.
    CREATE TABLE trial_prompts (
        id INTEGER PRIMARY KEY,
        project TEXT NOT NULL REFERENCES projects,
        revision INTEGER NOT NULL REFERENCES revisions,
        browser TEXT NOT NULL
    )
    """,
    """
    -- For each run of typing in a field: its last entry that was applied, and the text it left.
    CREATE TABLE entries (run TEXT PRIMARY KEY, number INTEGER NOT NULL, text TEXT NOT NULL);
    -- A value that `author` replaced in settling a conflict, until its writer has been told.
    CREATE TABLE replacements (
        project TEXT NOT NULL REFERENCES projects,
        browser TEXT NOT NULL,
        field TEXT NOT NULL,
        value TEXT NOT NULL,
        author TEXT NOT NULL,
        PRIMARY KEY (project, browser, field)
    )
    """,
    """
    -- What a model said on reading the design. `passages` is JSON: the texts that it is about.
    CREATE TABLE remarks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project TEXT NOT NULL REFERENCES projects,
        field TEXT NOT NULL,
        passages TEXT NOT NULL,
        comment TEXT NOT NULL,
        suggestion TEXT,
        model TEXT NOT NULL,
        is_dismissed INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX remarks_of_project ON remarks (project);
    CREATE TABLE second_readings (
        project TEXT PRIMARY KEY REFERENCES projects,
        model TEXT NOT NULL,
        at REAL NOT NULL,
        kept INTEGER NOT NULL,
        dropped INTEGER NOT NULL
    )
    """,
    """
    -- Beside each text that the studio wrote in English: its template and parameters, as JSON.
    ALTER TABLE changes ADD COLUMN label_message TEXT;
    ALTER TABLE conflicts ADD COLUMN label_message TEXT;
    ALTER TABLE threads ADD COLUMN label_message TEXT;
    ALTER TABLE comments ADD COLUMN author_message TEXT;
    ALTER TABLE comments ADD COLUMN text_message TEXT;
    ALTER TABLE publications ADD COLUMN note_message TEXT;
    ALTER TABLE publications ADD COLUMN notice_message TEXT;
    ALTER TABLE trials ADD COLUMN note_message TEXT;
    -- Beside a column of JSON: the messages in it, each with its path.
    ALTER TABLE trial_results ADD COLUMN result_messages TEXT;
    ALTER TABLE comparisons ADD COLUMN result_messages TEXT;
    -- JSON: the blocks from which the minutes are written in another language.
    ALTER TABLE minutes ADD COLUMN outline TEXT;
    ALTER TABLE minutes ADD COLUMN outline_messages TEXT;
    -- Earlier formats held these two facts only as English words.
    ALTER TABLE changes ADD COLUMN given_version TEXT;
    UPDATE changes SET given_version = SUBSTR(label, LENGTH('Numbered the draft ') + 1)
        WHERE browser = 'studio' AND label GLOB 'Numbered the draft *';
    ALTER TABLE publications ADD COLUMN is_from_repository INTEGER NOT NULL DEFAULT 0;
    UPDATE publications SET is_from_repository = 1
        WHERE author = 'The repository' AND note = 'Opened from the repository.'
    """,
]
