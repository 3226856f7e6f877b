"""Recognises the small text that Git LFS leaves in place of a file that was not downloaded."""

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr

_FIRST_LINES = (
    b"version https://git-lfs.github.com/spec/v1",
    b"version https://hawser.github.com/spec/v1",
)
START_BYTES = max(map(len, _FIRST_LINES))


def is_pointer(start: bytes) -> bool:
    return start.startswith(_FIRST_LINES)


def refuse_pointer(start: bytes, name: str) -> None:
    if is_pointer(start):
        raise InputError(
            tr(
                "{name} is a Git LFS pointer, and not the file itself. Download the file from the "
                'repository\'s website, or run "git lfs pull" in the clone that it came from.',
                name=name,
            )
        )
