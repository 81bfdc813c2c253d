import asyncio
import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx
import psutil
import pytest
from starlette.exceptions import HTTPException

from app.service import body_limits
from app.service.application import create_app
from app.service.coalescer import Coalescer
from app.service.gate import Gate
from app.service.schemas import Single
from app.service.settings import Settings

LARGE = json.dumps({"titles": [f"night shift welder {number}" for number in range(10_000)]})


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def workers_of(served):
    started = [json.loads(line) for line in served.log.read_text().splitlines() if "startup complete" in line]
    return {line["pid"] for line in started}


def in_process(normalizer):
    app = create_app(normalizer, Settings(queue=0, access_log=False))
    return app, httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://service")


def test_overload_is_a_503_and_passes(serve, connect):
    client = connect(serve("--queue", 0, "--threads", 1))
    with ThreadPoolExecutor(6) as pool:
        sent = [pool.submit(client.post, "/normalize/batch", content=LARGE) for _ in range(6)]
        answers = [each.result() for each in as_completed(sent)]
    assert {answer.status_code for answer in answers} == {200, 503}
    assert all(answer.headers["Retry-After"] == "1" for answer in answers if answer.status_code == 503)
    assert client.post("/normalize/batch", json={"titles": ["cook"]}).status_code == 200


def test_single_titles_do_not_queue_behind_batches(normalizer):
    async def run():
        app, client = in_process(normalizer)
        async with client, app.state.bulk, app.state.bulk:
            assert (await client.post("/normalize/batch", json={"titles": []})).status_code == 503
            assert (await client.post("/normalize", json={"title": "cook"})).status_code == 200
            assert (await client.get("/neighbors?title=cook")).status_code == 200
            assert (await client.get("/health")).status_code == 200

    asyncio.run(run())


def test_stalled_and_hoarded_bodies_are_refused_and_forgotten(normalizer, monkeypatch):
    monkeypatch.setattr(body_limits, "MAX_HELD", 100_000)
    monkeypatch.setattr(body_limits, "SILENCE_SECONDS", 0.01)

    async def stalled():
        yield b" " * 90_000
        await asyncio.Event().wait()

    async def run():
        async with in_process(normalizer)[1] as client:
            assert (await client.post("/normalize", content=stalled())).status_code == 408
            assert (await client.post("/normalize", content=b" " * 110_000)).status_code == 503
            assert (await client.post("/normalize", json={"title": " " * 90_000})).status_code == 200

    asyncio.run(run())


def test_a_cancelled_waiter_gives_its_place_back():
    async def run():
        gate = Gate(1, 1)
        async with gate:
            for _ in range(2):
                waiter = asyncio.create_task(gate.__aenter__())
                await asyncio.sleep(0)
                with pytest.raises(HTTPException, match="503"):
                    await gate.__aenter__()
                waiter.cancel()
                with pytest.raises(asyncio.CancelledError):
                    await waiter

    asyncio.run(run())


def test_titles_that_arrive_together_share_a_call(normalizer, monkeypatch):
    calls, normalize_many = [], normalizer.normalize_many
    monkeypatch.setattr(
        normalizer,
        "normalize_many",
        lambda titles, *rest: calls.append(titles) or normalize_many(titles, *rest),
    )

    async def run():
        coalescer = Coalescer(normalizer)
        singles = (
            Single(title="gone"),
            Single(title="cook"),
            Single(title="nurse", top_k=1),
            Single(title="welder"),
        )
        gone, *others = map(coalescer.normalize, singles)
        gone.cancel()
        return await asyncio.gather(*others)

    assert [result.title for result in asyncio.run(run())] == ["cook", "nurse", "welder"]
    assert calls == [["gone", "cook", "welder"], ["nurse"]]


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_finishes_a_request_in_flight(serve, workers):
    served = serve("--workers", workers)
    connection = http.client.HTTPConnection(served.url.removeprefix("http://"), timeout=120)
    connection.request("POST", "/normalize", headers={"Content-Length": "17", "Expect": "100-continue"})
    assert connection.sock.recv(100).startswith(b"HTTP/1.1 100")
    served.process.terminate()
    wait_for(lambda: "Waiting for connections" in served.log.read_text())
    connection.send(b'{"title": "cook"}')
    assert json.load(connection.getresponse())["title"] == "cook"
    connection.close()
    assert served.process.wait(120) == 0


def test_a_killed_worker_is_replaced_and_metrics_stay_right(serve, connect, metric):
    served = serve(env={"JOBNORM_WORKERS": "2"})
    client = connect(served)
    wait_for(lambda: len(workers_of(served)) == 2)

    def ask_ten():
        for _ in range(10):
            client.post("/normalize/batch", json={"titles": ["cook", "", ""]}).raise_for_status()

    def counted():
        return metric(client, "jobnorm_requests_total", route="/normalize/batch", status="200")

    ask_ten()
    wait_for(lambda: counted() == 10)
    for pid in workers_of(served):
        psutil.Process(pid).kill()
    wait_for(lambda: len(workers_of(served)) == 4)
    ask_ten()
    wait_for(lambda: counted() == 20)
    assert metric(client, "jobnorm_titles_total", status="no_match") == 40
    assert metric(client, "jobnorm_request_seconds_count", route="/normalize/batch") == 20
