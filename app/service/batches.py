"""A batch is coded and serialised in slices, on threads of its own, so that the event loop stays free."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from math import ceil

from app.service.answers import result_fields, to_json
from app.service.metrics import count_titles
from app.service.schemas import Batch, Item
from jobnorm import Normalizer

_FEWEST_TITLES, _MOST_TITLES = 128, 1024  # In a slice.
_MOST_OCCUPATIONS = 10_000  # In a slice's results. Serialising them holds the GIL.


class Batches:
    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer
        self._pool = ThreadPoolExecutor(normalizer.threads, "batch")

    async def answer(self, batch: Batch) -> bytes:
        count, loop = len(batch.titles), asyncio.get_running_loop()
        share = max(ceil(count / self._normalizer.threads), _FEWEST_TITLES)
        size = min(share, _MOST_TITLES, _MOST_OCCUPATIONS // batch.top_k)
        slices = [slice(start, start + size) for start in range(0, count, size)]
        parts = await asyncio.gather(
            *(loop.run_in_executor(self._pool, self._code, batch, s) for s in slices)
        )
        return b"".join([b'{"results":[', *parts, b"]}"])

    def _code(self, batch: Batch, part: slice) -> bytes:
        """The slice's stretch of the JSON array."""
        entries = batch.titles[part]
        items = {number: entry for number, entry in enumerate(entries) if type(entry) is Item}
        titles = [entry if entry is None or isinstance(entry, str) else entry.title for entry in entries]
        descriptions: list[str | None] | None = None
        if items:
            descriptions = [getattr(entry, "description", None) for entry in entries]
        top_k, include, min_confidence = batch.arguments()
        results = self._normalizer.normalize_many(titles, descriptions, top_k, include, min_confidence)
        count_titles(results)
        rows = [result_fields(result, include) for result in results]
        for number, item in items.items():
            if "id" in item.model_fields_set:
                rows[number]["id"] = item.id
        return (b"," if part.start else b"") + to_json(rows)[1:-1]
