"""Single titles that arrive together share one library call, whose cost is mostly fixed."""

import asyncio
from functools import partial

from app.service.metrics import count_titles
from app.service.schemas import Single
from jobnorm import Normalizer, Result

Group = list[tuple[Single, asyncio.Future[Result]]]


class Coalescer:
    """Groups the requests of one turn of the event loop by their options. None waits for company."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer
        self._groups: dict[object, Group] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def normalize(self, single: Single) -> asyncio.Future[Result]:
        # A description may be long, and an included field may have to load its data first.
        slow = bool(single.description or single.include)
        key, loop = (slow, single.arguments()), asyncio.get_running_loop()
        if key not in self._groups:
            self._groups[key] = []
            task = loop.create_task(self._answer(key, slow))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        future: asyncio.Future[Result] = loop.create_future()
        self._groups[key].append((single, future))
        return future

    async def _answer(self, key: object, slow: bool) -> None:
        singles, futures = zip(*self._groups.pop(key), strict=True)
        titles, descriptions = [each.title for each in singles], [each.description for each in singles]
        call = partial(self._normalizer.normalize_many, titles, descriptions, *singles[0].arguments())
        try:
            # Handing a quick call to a thread would cost more than making it.
            results = await asyncio.to_thread(call) if slow else call()
        except Exception as error:
            for future in futures:
                if not future.cancelled():
                    future.set_exception(error)
        else:
            count_titles(results)
            for future, result in zip(futures, results, strict=True):
                if not future.cancelled():
                    future.set_result(result)
