from itertools import combinations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect


def visit(page, title):
    page.goto(f"/?{urlencode({'title': title})}")


def heading(page):
    return page.locator("#answer h2")


def test_typing_shows_the_whole_answer(page, normalizer):
    title = "Senior Software Engineer"
    result = normalizer.normalize(title, include=["canonical_title", "hierarchy"])
    page.goto("/")
    page.keyboard.type(title)
    expect(page.locator("#map .origin")).to_have_text(title)
    expect(heading(page)).to_have_text("Software Developers")
    expect(page.locator("#answer .badge")).to_have_text(result.status.capitalize())
    expect(page.locator("#answer dd")).to_have_text([result.canonical_title, "Senior"])
    expect(page.locator("#hierarchy code")).to_have_text([level.code for level in result.hierarchy])
    expect(page.locator("#alternatives li").first).to_contain_text(result.alternatives[0].occupation)
    shown = page.locator(".confidence strong").inner_text()
    assert int(shown.strip("<>%")) == pytest.approx(100 * result.confidence, abs=1)
    expect(page.get_by_role("status")).to_contain_text("Software Developers")
    expect(page.get_by_role("contentinfo")).to_contain_text(normalizer.manifest["sources"][0]["credit"])


def test_no_match_gives_its_reason_and_no_neighbors(page):
    visit(page, "waitress")
    expect(page.locator("#similar")).to_be_visible()
    page.get_by_role("searchbox").fill("x" * 513)
    expect(heading(page)).to_contain_text("too long")
    expect(page.locator("#similar")).to_be_hidden()
    page.get_by_role("searchbox").fill("")
    expect(page.locator("#answer")).to_be_hidden()


def test_neighbors_by_keyboard_and_map_then_back(page, normalizer):
    first, second = (neighbor.title for neighbor in normalizer.neighbors("waitress", 2))
    box = page.get_by_role("searchbox")
    page.goto("/")
    page.keyboard.type("waitress", delay=150)
    expect(page.locator("#map .origin")).to_have_text("waitress")
    page.get_by_role("link", name="analyst", exact=True).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(box).to_have_value(first)
    page.keyboard.press("Tab")
    expect(box).to_be_focused()
    page.go_back()
    expect(page.locator("#map .origin")).to_have_text("waitress")
    page.locator("#map").get_by_text(second, exact=True).click()
    page.reload()
    expect(box).to_have_value(second)
    page.go_back()
    expect(box).to_have_value("waitress")
    page.go_back()  # All of the typing was one step.
    expect(box).to_have_value("")


@pytest.mark.parametrize("path", ["**/normalize", "**/neighbors/map?*"])
def test_a_slow_answer_never_replaces_a_newer_one(page, path):
    held = []
    page.goto("/")
    page.route(path, lambda route: held.append(route), times=1)
    page.get_by_role("searchbox").fill("plumber")
    while not held:
        page.wait_for_timeout(20)
    page.get_by_role("searchbox").fill("dental hygienist")
    expect(page.locator("#map .origin")).to_have_text("dental hygienist")
    held[0].continue_()
    page.wait_for_timeout(300)
    expect(heading(page)).to_have_text("Dental Hygienists")
    expect(page.locator("#map .origin")).to_have_text("dental hygienist")


def test_markup_in_a_title_stays_text(page):
    title = "Registered Nurse <b>ICU</b> & ER"
    visit(page, title)
    expect(page.locator("#map .origin")).to_have_text(title)
    expect(page.locator("main b")).to_have_count(0)


def test_a_lost_connection_is_said_and_recovered_from(page):
    visit(page, "plumber")
    expect(page.locator("#similar")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("searchbox").fill("dental hygienist")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.locator("#answer")).to_be_hidden()
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("Dental Hygienists")


@pytest.mark.parametrize("width", [320, 1280])
def test_map_labels_fit_and_never_overlap(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    for title in [
        "waitress",
        "senior software engineer",
        "licensed clinical social worker, outpatient clinic",
    ]:
        visit(page, title)
        expect(page.locator("#map .origin")).to_have_text(title)
        frame, *labels = page.locator("#map, .point").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().toJSON())"
        )
        assert len(labels) == 11
        for box in labels:
            assert frame["left"] <= box["left"] < box["right"] <= frame["right"]
            assert frame["top"] <= box["top"] < box["bottom"] <= frame["bottom"]
        for a, b in combinations(labels, 2):
            beside = a["right"] <= b["left"] or b["right"] <= a["left"]
            assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_docs_work_offline(page):
    page.goto("/docs")
    page.locator(".opblock-summary-path[data-path='/health']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")


def test_the_browser_signs_in_with_the_api_key(browser, serve):
    url = serve("--workers", 1, env={"JOBNORM_API_KEY": "a-key-for-this-test"}).url
    with browser.new_context(http_credentials={"username": "", "password": "a-key-for-this-test"}) as context:
        page = context.new_page()
        page.goto(f"{url}/?title=dental+hygienist")
        expect(heading(page)).to_have_text("Dental Hygienists")
        expect(page.locator("#similar")).to_be_visible()
