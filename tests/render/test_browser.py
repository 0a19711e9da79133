import shutil

import pytest

from accordant.tasks.demo import SOURCES, demo

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the browser tests need Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.mark.parametrize("task", SOURCES)
def test_the_report_filters_and_searches_offline(browser, tmp_path, task):
    result, page, faults, requests = demo(task), browser.new_page(), [], []
    result.write_report(tmp_path / "r.html")
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    rows, last = page.locator("tr[data-kind]:visible"), result.disagreements[-1]
    page.click("#open-all")
    assert rows.count() == len(result.disagreements)
    assert task == "labels" or page.locator(".dispute svg, .dispute .marked").first.is_visible()
    page.select_option("#kind", last.kind)
    assert rows.count() == sum(row.kind == last.kind for row in result.disagreements)
    page.fill("#search", last.text.upper())
    assert 0 < rows.count() < len(result.disagreements)
    assert last.text in " ".join(rows.all_text_contents())
    page.fill("#search", "no such words zzz")
    assert rows.count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    assert (faults, requests) == ([], [(tmp_path / "r.html").as_uri()])
