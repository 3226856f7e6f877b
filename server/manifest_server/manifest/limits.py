"""How much a manifest or a binding may hold. Each limit is far above any real one."""

MAX_BYTES = 10_000_000
MAX_DEPTH = 64
MAX_VALUES = 500_000
"""Counted after YAML aliases are expanded."""

TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
TOO_MANY_VALUES = f"it holds more than {MAX_VALUES:,} values"


class MalformedTextError(Exception):
    """Text that is not JSON or YAML of the kind that we read. `offset` counts characters."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.offset = offset
