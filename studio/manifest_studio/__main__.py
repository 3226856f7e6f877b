"""The entry point of the `manifest-studio` program."""

import gc
import sys


def run() -> int:
    # Importing makes many objects and no garbage. Not collecting during it, nor on the way out,
    # takes an eighth off the time of a check.
    gc.set_threshold(50_000)
    from manifest_studio.cli import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
