"""Finds out that a call is a large one, at no cost to those that are not."""

import sqlite3

_STEPS_BETWEEN_TICKS = 1000
_MOST_TICKS = 12
"""This is enough for the longest answer from one line of figures, which takes some milliseconds."""


class QueryMeter:
    """Interrupts the queries of one call once SQLite has taken too many steps for them."""

    def __init__(self) -> None:
        self._watched: sqlite3.Connection | None = None
        self._ticks: int | None = None

    def start(self, database: sqlite3.Connection) -> None:
        if database is not self._watched:
            # Without a cache folder the index has no file, and a worker would have to build it.
            if database.execute("PRAGMA database_list").fetchone()[2]:
                database.set_progress_handler(self._is_spent, _STEPS_BETWEEN_TICKS)
            self._watched = database
        self._ticks = 0

    def stop(self) -> None:
        self._ticks = None

    def _is_spent(self) -> bool:
        if self._ticks is None:
            return False
        self._ticks += 1
        return self._ticks > _MOST_TICKS


def is_interruption(error: sqlite3.OperationalError) -> bool:
    return error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT
