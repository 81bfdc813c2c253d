import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def connect():
    """`connect(served)` is a client that opens a new connection for each request."""
    clients = []

    def connect(served):
        limits = httpx.Limits(max_keepalive_connections=0)
        clients.append(httpx.Client(base_url=served.url, timeout=120, limits=limits, trust_env=False))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture(scope="session")
def metric():
    def metric(client, name, **labels):
        families = text_string_to_metric_families(client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    return metric
