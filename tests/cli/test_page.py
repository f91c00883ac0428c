"""The web page, in headless Chromium."""

import shutil

import pytest

from review_sample import BASE, CHANGE
from support import lines, require, run_program

pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("google-chrome") or require("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, new_repo, tmp_path):
    """Opens a change's page. Any error in it, or request from it, fails the test."""
    faults, file = [], tmp_path / "review.html"

    def open_page(base=BASE, change=CHANGE, **options):
        file.write_bytes(run_program("diff", "--format", "html", cwd=new_repo(base, change).path).stdout)
        page = browser.new_context(viewport={"width": 1300, "height": 500}, **options).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    assert faults == []


def edited_rate(page):
    return [page.locator(f".hunk .{side}.read", has_text="rate = ").bounding_box() for side in ("old", "new")]


def test_the_lines_are_there_without_the_script(visit):
    page = visit(java_script_enabled=False)
    assert page.locator("h1").inner_text()
    assert page.locator("nav a").first.inner_text().split() == ["cart.py", "shop", "3"]
    assert page.get_by_text("rate = 0.25").last.is_visible()


def test_the_views_and_themes_switch_and_are_kept(visit):
    page = visit(color_scheme="dark")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    old, new = edited_rate(page)
    assert (old["y"], old["x"] < new["x"]) == (new["y"], True)
    page.keyboard.press("u")
    page.click("#theme")
    page.reload()
    old, new = edited_rate(page)
    assert (old["x"], old["y"] < new["y"]) == (new["x"], True)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != dark


def test_a_move_is_folded_and_its_ends_lead_to_each_other(visit):
    page = visit()
    line = page.locator("#move-0-from").get_by_text("order.is_exempt")
    assert not line.is_visible()
    page.click("#move-0-to a")
    assert line.is_visible()
    page.click("#move-0-from a")
    assert page.locator("#move-0-to").get_by_text("order.is_exempt").is_visible()


def test_keys_go_through_the_change_and_tick_it_off(visit):
    page = visit()
    focused = "document.activeElement.closest('.file').querySelector('h3').textContent"
    for key, path in ("j", "shop/cart.py"), ("j", "shop/tax.py"), ("k", "shop/cart.py"):
        page.keyboard.press(key)
        assert page.evaluate(focused) == path
    page.keyboard.press("s")
    page.reload()
    assert page.locator("nav a.seen").count() == 1
    assert not page.locator(".hunk").first.is_visible()
    assert page.locator("#left").inner_text() == "2 left to read"


def test_a_very_large_change_is_laid_out_only_where_it_is_in_view(visit):
    page = visit({"a.txt": lines(10_000, "a")}, {"a.txt": lines(10_000, "b")})
    laid_out = "rows => rows.filter(row => row.checkVisibility({contentVisibilityAuto: true})).length"
    assert page.locator(".row").count() == 20_000
    assert page.locator(".row").evaluate_all(laid_out) < 2000
    last = page.locator(".row").last
    last.scroll_into_view_if_needed()
    assert last.text_content() == lines(10_000, "b").splitlines()[-1]
