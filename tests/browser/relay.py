"""A slow network between a browser and a studio on loopback."""

import asyncio
import random
import threading
from contextlib import suppress


class Relay:
    """Passes everything on in order, after a seeded delay of up to `longest_delay` seconds.

    Each piece of up to `longest_piece` bytes has its own delay.
    """

    def __init__(self, port, seed=0):
        self.longest_delay = 0
        self.longest_piece = 2**20
        self._port = port
        self._random = random.Random(seed)
        self._started = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(),))

    def __enter__(self):
        self._thread.start()
        self._started.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._ending.set)
        self._thread.join()

    def hold_replies(self):
        """The studio still hears the browser, and the browser hears nothing."""
        self._in_loop(self._replies_pass.clear)

    def release(self):
        self._in_loop(self._replies_pass.set)

    def _in_loop(self, change):
        async def run():
            change()

        asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    async def _serve(self):
        self._loop = asyncio.get_running_loop()
        self._ending, self._replies_pass = asyncio.Event(), asyncio.Event()
        self._replies_pass.set()
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        self._started.set()
        await self._ending.wait()
        server.close()

    async def _connect(self, from_browser, to_browser):
        with suppress(OSError, asyncio.CancelledError):
            from_studio, to_studio = await asyncio.open_connection("127.0.0.1", self._port)
            await asyncio.gather(
                self._pass_on(from_browser, to_studio),
                self._pass_on(from_studio, to_browser, self._replies_pass),
            )
        to_browser.close()

    async def _pass_on(self, reader, writer, gate=None):
        try:
            while data := await reader.read(self.longest_piece):
                await asyncio.sleep(self._random.uniform(0, self.longest_delay))
                if gate:
                    await gate.wait()
                writer.write(data)
        finally:
            writer.close()
