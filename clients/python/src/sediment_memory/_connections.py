"""Sends calls, with blocking I/O or with asyncio. The two classes mirror each other."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import IO, Any, Self

import httpx

from ._calls import Call, Result, ResultReader, SedimentError, Server, read_report, wait_before_retry
from ._files import Destination, Source, reading, with_destination_format, with_source_name, writing

DEFAULT_URL = "http://127.0.0.1:7733"
CHUNK_BYTES = 256 * 1024


class Connection:
    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        key: str | None = None,
        timeout: float | None = 120,
        retries: int = 2,
        http_client: httpx.Client | None = None,
    ) -> None:
        """Makes no request until it is used.

        Args:
            url: Where `sediment serve` listens.
            key: From `sediment keys create`. A server on loopback needs none.
            timeout: Seconds to wait for the server. Long calls, such as `consolidate`, wait for as long as they take.
            retries: How often to try again when the server turns a request away as too many.
            http_client: Your own, as for a proxy or a certificate. It is closed with this one.
        """
        self._server = Server(url, key, timeout, retries)
        self._http = http_client or httpx.Client()

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _send(self, call: Call[Result], body: IO[bytes] | None = None) -> Result:
        with self._open(call, body) as response:
            reader = ResultReader(call, response)
            for chunk in response.iter_bytes():
                reader.feed(chunk)
        return reader.result()

    def _upload(self, call: Call[Result], source: Source) -> Result:
        with reading(source) as file:
            return self._send(with_source_name(call, source), file)

    def _download(self, call: Call[Result], destination: Destination) -> Result:
        with writing(destination) as file, self._open(with_destination_format(call, destination)) as response:
            report = read_report(call, response)
            for chunk in response.iter_bytes():
                file.write(chunk)
        return report

    @contextmanager
    def _open(self, call: Call[Any], body: IO[bytes] | None = None) -> Iterator[httpx.Response]:
        request = self._server.request(call)
        for retries_left in _attempts(self._server, self._http, body):
            if body:
                request["content"] = iter(lambda: body.read(CHUNK_BYTES), b"")
            with self._server.answering(), self._http.stream(**request) as response:
                if response.is_success:
                    yield response
                    return
                response.read()
            time.sleep(wait_before_retry(response, retries_left))


class AsyncConnection:
    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        key: str | None = None,
        timeout: float | None = 120,
        retries: int = 2,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        """Takes what `Sediment` takes. Cancelling a long call stops it on the server too."""
        self._server = Server(url, key, timeout, retries)
        self._http = http_client or httpx.AsyncClient()

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.close()

    async def _send(self, call: Call[Result], body: IO[bytes] | None = None) -> Result:
        async with self._open(call, body) as response:
            reader = ResultReader(call, response)
            async for chunk in response.aiter_bytes():
                reader.feed(chunk)
        return reader.result()

    async def _upload(self, call: Call[Result], source: Source) -> Result:
        with reading(source) as file:
            return await self._send(with_source_name(call, source), file)

    async def _download(self, call: Call[Result], destination: Destination) -> Result:
        with writing(destination) as file:
            async with self._open(with_destination_format(call, destination)) as response:
                report = read_report(call, response)
                async for chunk in response.aiter_bytes():
                    await asyncio.to_thread(file.write, chunk)
        return report

    @asynccontextmanager
    async def _open(self, call: Call[Any], body: IO[bytes] | None = None) -> AsyncIterator[httpx.Response]:
        request = self._server.request(call)
        for retries_left in _attempts(self._server, self._http, body):
            if body:
                request["content"] = _chunks_of(body)
            with self._server.answering():
                async with self._http.stream(**request) as response:
                    if response.is_success:
                        yield response
                        return
                    await response.aread()
            await asyncio.sleep(wait_before_retry(response, retries_left))


def _attempts(server: Server, http: httpx.Client | httpx.AsyncClient, body: IO[bytes] | None) -> Iterator[int]:
    """Counts down the retries that are left, and rewinds the body for each. One that can't be rewound gets none."""
    if http.is_closed:
        raise SedimentError("unavailable", "The client is closed.")
    start = body.tell() if body and body.seekable() else None
    for retries_left in range(0 if body and start is None else max(server.retries, 0), -1, -1):
        if body and start is not None:
            body.seek(start)
        yield retries_left


async def _chunks_of(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
        yield chunk
