"""Reads that are asked for together share one query, as appends share one commit."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from typing import Any


class BatchedReads:
    def __init__(
        self,
        read: Callable[[Sequence[str]], Awaitable[Mapping[str, str]]],
        start: Callable[[Coroutine[Any, Any, None]], object],
    ) -> None:
        self._read = read
        self._start = start
        self._wanted: list[tuple[str, asyncio.Future[str | None]]] = []
        self._reading = False

    def get(self, key: str) -> asyncio.Future[str | None]:
        """Answered by a query that begins after this call, so never with anything older."""
        answer: asyncio.Future[str | None] = asyncio.Future()
        self._wanted.append((key, answer))
        if not self._reading:
            self._reading = True
            self._start(self._read_batches())
        return answer

    async def _read_batches(self) -> None:
        while self._wanted:
            batch, self._wanted = self._wanted, []
            try:
                found = await self._read([key for key, _ in batch])
            except Exception as error:
                for _, answer in batch:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for key, answer in batch:
                    if not answer.done():
                        answer.set_result(found.get(key))
        self._reading = False
