"""Runs the `manifest-server` command."""

import argparse
import gc
from collections.abc import Sequence

from manifest_server.common.console import FINE, run_command


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="manifest-server", description="Serve a project's tools over MCP.", allow_abbrev=False
    )
    parser.add_argument("project", metavar="PROJECT", help="a project folder")
    parser.add_argument("--http", action="store_true", help="serve at /mcp instead of over stdio")
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="port to listen on (8000)")
    parser.add_argument("--workers", type=int, default=1, help="processes that serve HTTP (1)")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options = parser.parse_args(argv)
    if options.workers < 1:
        parser.error("--workers must be at least 1")
    return run_command(lambda: _serve(options))


def _serve(options: argparse.Namespace) -> int:
    gc.disable()  # importing makes many objects and no garbage
    from manifest_server.serving import transports  # slow to import, and --help should be quick

    gc.freeze()
    gc.enable()
    if options.http:
        transports.serve_http(options.project, options.host, options.port, options.workers)
    else:
        transports.serve_stdio(options.project)
    return FINE
