import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # Playwright holds an event loop, which must be gone before other tests run.
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, server):
    """A tab. Its test fails on a script error, a breach of the policy, or a request to another origin."""
    faults = []
    with browser.new_context(base_url=server) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        local = (f"{server}/", f"blob:{server}/", "data:")
        context.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server, trust_env=False, timeout=120) as client:
        yield client
