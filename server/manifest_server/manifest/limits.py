"""Says how much a manifest or a binding may hold. Each limit is far above any real one."""

from manifest_server.common.messages import tr

MAX_BYTES = 10_000_000
MAX_DEPTH = 64
MAX_VALUES = 500_000
"""They are counted after YAML aliases are expanded."""

TOO_DEEP = tr("it is nested more than {most} levels deep", most=MAX_DEPTH)
TOO_MANY_VALUES = tr("it holds more than {most:,} values", most=MAX_VALUES)


class MalformedTextError(Exception):
    """A text is not JSON or YAML of the kind that we read. `offset` counts characters."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.offset = offset
