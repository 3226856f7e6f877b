"""Closes stalled connections. uvicorn times out only those that are idle after an answer."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

CLIENT_SECONDS = 30.0
"""The time for a client to take the last answer and to send the whole of its next request."""


class TimedProtocol(H11Protocol):
    """Closes a connection whose client takes too long.

    The time is not renewed by each byte, or a trickle would hold a connection for ever.
    """

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self) -> None:
        self._timer = self.loop.call_later(CLIENT_SECONDS, self._close_if_stalled)

    def _close_if_stalled(self) -> None:
        cycle = self.cycle
        is_answering = cycle and not cycle.more_body and not cycle.response_complete
        if is_answering and not self.flow.write_paused:
            self._start_timer()
        else:
            self.transport.abort()  # close() would wait for the client to read what is left
