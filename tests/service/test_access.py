import json
import logging

import psutil

from app.service.logs import JsonFormatter

PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
ORIGIN = {"Origin": "https://hr.example"}


def test_by_default_it_is_on_loopback_without_cors(served, client):
    sockets = psutil.Process(served.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert "access-control-allow-origin" not in client.get("/health", headers=ORIGIN).headers


def test_a_key_and_cors(serve, connect):
    served = serve(
        "--cors-origins", "https://a.example, https://hr.example/", env={"JOBNORM_API_KEY": "s3:cret"}
    )
    client = connect(served)
    assert client.get("/health").status_code == 200
    for path in (
        "/",
        "/docs",
        "/openapi.json",
        "/metrics",
        "/model",
        "/neighbors?title=a",
        "/health/",
        "/nowhere",
    ):
        assert client.get(path).status_code == 401
    for wrong in (b"Bearer s3", b"Bearer \xff", b"Basic a", b"s3:cret", b"Other s3:cret"):
        refusal = client.post("/normalize", json={"title": "cook"}, headers={b"Authorization": wrong})
        assert (refusal.status_code, list(refusal.json())) == (401, ["detail"])
    assert "Basic" in refusal.headers["WWW-Authenticate"]
    assert client.get("/model", headers={"Authorization": "Bearer s3:cret"}).status_code == 200
    assert client.get("/openapi.json", auth=("anyone", "s3:cret")).json()["security"] == [{"key": []}]

    allowed = client.options("/normalize", headers=PREFLIGHT | ORIGIN)
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (
        200,
        "https://hr.example",
    )
    other = client.options("/normalize", headers=PREFLIGHT | {"Origin": "https://other.example"})
    assert "access-control-allow-origin" not in other.headers
    assert "s3:cret" not in served.log.read_text()


def test_logs_and_metrics_hold_nothing_that_a_caller_wrote(served, client):
    client.post("/normalize", json={"title": "zebra keeper", "description": "zebra"})
    client.post("/normalize/batch", json={"titles": ["zebra"], "zebra": 1})
    for path in ("/neighbors?title=zebra", "/occupations/zebra", "/zebra"):
        client.get(path)
    assert "zebra" not in client.get("/metrics").text + served.log.read_text()
    lines = map(json.loads, served.log.read_text().splitlines())
    logged = {(line.get("route"), line.get("status")) for line in lines}
    assert {
        ("/normalize", 200),
        ("/neighbors", 200),
        ("/occupations/{code}", 404),
        ("other", 404),
        ("/normalize/batch", 422),
    } <= logged


def test_a_logged_exception_leaves_out_its_message():
    record = logging.makeLogRecord({"levelname": "ERROR", "exc_info": (KeyError, KeyError("zebra"), None)})
    line = JsonFormatter().format(record)
    assert json.loads(line)["error"] == "KeyError"
    assert "zebra" not in line
