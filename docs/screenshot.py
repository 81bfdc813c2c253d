"""Retake docs/page.png from a running `jobnorm serve`: python docs/screenshot.py [URL]"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

url = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 800}, device_scale_factor=1.5)
    page.goto(url)
    page.get_by_role("link", name="Sr. SW Eng (Remote)").click()
    page.mouse.move(0, 0)
    page.locator("#map .origin").wait_for()
    page.screenshot(path=Path(__file__).with_name("page.png"), full_page=True)
