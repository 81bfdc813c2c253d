import csv

from playwright.sync_api import expect

from app.web.routes import MAX_UPLOAD

PEOPLE = "id,job title\n007,Dental Hygienist\n008,\n009,<b>Plumber</b>\n010,Café Barista\n"


def pick(page, name, content):
    page.goto("/?view=file")
    with page.expect_file_chooser() as chooser:
        page.locator("#file").press("Enter")
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def test_pick_review_and_download(page):
    page.set_viewport_size({"width": 320, "height": 700})
    pick(page, "<i>people.csv", PEOPLE.encode())
    expect(page.locator("#coded h2")).to_have_text("<i>people.csv")
    expect(page.locator("tbody tr")).to_have_count(4)
    expect(page.get_by_role("link", name="<b>Plumber</b>")).to_be_visible()
    expect(page.locator("tbody")).to_contain_text("There is no title to read.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename.endswith("people-coded.csv")
    rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row[:2] for row in rows] == list(csv.reader(PEOPLE.splitlines()))
    assert rows[1][2] == "29-1292.00"


def test_a_dropped_file_survives_a_look_at_one_title(page):
    page.goto("/")
    transfer = page.evaluate_handle(
        "text => { const t = new DataTransfer(); t.items.add(new File([text], 'people.csv')); return t; }",
        PEOPLE,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": transfer})
    page.get_by_role("link", name="Dental Hygienist").click()
    expect(page.locator("#answer h2")).to_have_text("Dental Hygienists")
    page.go_back()
    expect(page.get_by_role("link", name="Download people-coded.csv")).to_be_visible()


def test_an_unknown_column_is_asked_for_and_can_be_changed(page):
    pick(page, "staff.csv", b"was,is now\n" + b"Plumber,Dental Hygienist\n" * 60)
    page.get_by_role("button", name="is now").click()
    expect(page.locator("tbody tr")).to_have_count(50)
    expect(page.locator("tbody tr").first).to_contain_text("29-1292.00")
    page.get_by_role("button", name="Show more rows").click()
    expect(page.locator("tbody tr")).to_have_count(60)
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("textbox", name="Column").fill("was")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr").first).to_contain_text("47-2152.00")


def test_a_bare_list_keeps_its_first_title(page):
    pick(page, "list.txt", b"Plumber\nDental Hygienist\n")
    expect(page.locator("#choose")).to_contain_text("No header row")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("No header row").check()
    page.get_by_role("button", name="Code again").click()
    expect(page.locator("tbody tr")).to_have_count(2)


def test_an_unreadable_file_says_why_in_the_pages_terms(page):
    pick(page, "photo.csv", bytes(range(256)) * 4)
    expect(page.get_by_role("alert")).to_contain_text("“Encoding” under Options")


def test_a_file_over_the_limit_is_not_sent(page, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_UPLOAD + 1)
    page.goto("/?view=file")
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    page.locator("#file").set_input_files(tmp_path / "big.csv")
    expect(page.get_by_role("alert")).to_contain_text(f"limit of {MAX_UPLOAD >> 20} MB")
    assert "POST" not in sent
