"""A bounded queue."""

import asyncio

from app.service.errors import overloaded


class Gate:
    """`async with gate:` runs `running` requests at once, lets `waiting` more wait, and refuses the rest."""

    def __init__(self, running: int, waiting: int) -> None:
        self._turns = asyncio.Semaphore(running)
        self._places = running + waiting

    async def __aenter__(self) -> None:
        if not self._places:
            raise overloaded()
        self._places -= 1
        try:
            await self._turns.acquire()
        except asyncio.CancelledError:
            self._places += 1
            raise

    async def __aexit__(self, *_: object) -> None:
        self._places += 1
        self._turns.release()
