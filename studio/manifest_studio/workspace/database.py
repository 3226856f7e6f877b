"""Opens the SQLite file, brings it up to date, and writes one whole transaction at a time."""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from manifest_server.common.disk import immutable_database_uri
from manifest_server.common.errors import ExplainedError, InputError, reason_of
from manifest_server.common.messages import tr
from manifest_studio.workspace import migrations, operator_log

_APPLICATION_ID = 0x4D535455  # "MSTU", by which SQLite's own header says whose file it is
_WAIT_SECONDS = 60
_SQLITE_FAILURES = {
    sqlite3.SQLITE_FULL: tr("Not saved: the disk is full."),
    sqlite3.SQLITE_READONLY: tr("Not saved: the workspace is read-only."),
    sqlite3.SQLITE_IOERR: tr("Not saved: the disk did not take it, and may be full or read-only."),
}


class NotSaved(ExplainedError):
    """The workspace could not be written. It is as it was."""

    @classmethod
    def because_of(cls, error: OSError) -> "NotSaved":
        return cls(tr("Not saved: {cause}.", cause=reason_of(error)))


def connect(file: Path) -> sqlite3.Connection:
    # SQLite cannot read through its log in a folder where it cannot make the log's index.
    is_frozen = not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists()
    return sqlite3.connect(
        immutable_database_uri(file) if is_frozen else file,
        uri=is_frozen,
        timeout=_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


class Database:
    """Holds the one connection that all threads share."""

    def __init__(self, file: Path) -> None:
        self._lock = threading.RLock()
        try:
            self._connection = connect(file)
        except sqlite3.Error as error:
            raise InputError(f"The workspace {file} cannot be opened: {error}.") from None
        try:
            self._prepare(file)
        except (sqlite3.Error, ExplainedError) as error:
            self.close()
            raise InputError(f"The workspace {file} cannot be opened: {error}") from None

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def row(self, query: str, *values: Any) -> Any:
        return next(iter(self.rows(query, *values)), None)

    def insert(self, statement: str, *values: Any) -> int:
        """Returns the new row's id. RETURNING would need SQLite 3.35, and RHEL 9 has 3.34."""
        with self._lock:
            return self._connection.execute(statement, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock first, so that what is read inside is still true when it commits."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                yield
                self._connection.commit()
            except sqlite3.OperationalError as error:
                operator_log.record("not saved", logging.ERROR, error)
                failure = _SQLITE_FAILURES.get(error.sqlite_errorcode & 0xFF)
                raise NotSaved(failure or tr("Not saved: {cause}.", cause=str(error))) from None
            finally:
                self._connection.rollback()

    def _prepare(self, file: Path) -> None:
        version = self._version()
        self.rows("PRAGMA synchronous = FULL")
        self.rows("PRAGMA foreign_keys = ON")
        if version == len(migrations.STEPS):
            return
        self.rows("PRAGMA journal_mode = WAL")
        if version and not (copy := file.with_name(f"{file.name}.version-{version}")).exists():
            self.rows("VACUUM INTO ?", str(copy))
        with self.transaction():
            for step in migrations.STEPS[self._version() :]:
                # executescript() would commit, and a step must apply whole or not at all.
                for statement in step.split(";"):
                    self.rows(statement)
            self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {len(migrations.STEPS)}")
        event = "workspace migrated" if version else "workspace created"
        operator_log.record(event, old_format=version or None, format=len(migrations.STEPS))

    def _version(self) -> int:
        version, owner, tables = self.row(
            "SELECT user_version, application_id, (SELECT COUNT(*) FROM sqlite_schema) "
            "FROM pragma_user_version, pragma_application_id"
        )
        if tables and owner != _APPLICATION_ID:
            raise InputError("it is another program's database.")
        if version > len(migrations.STEPS):
            raise InputError(
                f"it is in format version {version}, and this release reads up to "
                f"{len(migrations.STEPS)}. Update Manifest Studio."
            )
        return int(version)
