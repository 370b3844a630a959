"""The report in headless Chromium, opened from disk. Without a browser, these tests alone skip."""

import shutil

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture
def visit(browser, built):
    """Open a page. No script may fail, and nothing may be asked of a network."""
    context, faults = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))

    def go(path, width=1200):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((built / path).as_uri())
        return page

    yield go
    context.close()
    assert faults == []


def test_findings_and_trust_are_on_the_first_screen(visit):
    page = visit("report/index.html")
    for part in ".overview", ".columns":
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] < 800


def test_search_and_filter(visit):
    page = visit("report/index.html")
    shown = page.locator(".rows li:visible a")
    assert shown.count() == 4
    page.get_by_label("Search").fill("LEMMA 9")
    assert shown.all_inner_texts() == ["Lemma 9"]
    page.get_by_label("Search").fill("")
    page.get_by_label("Filter by verdict").select_option("Claim:proved")
    assert shown.all_inner_texts() == ["Lemma 9", "Lemma 2", "Theorem 1"]
    page.get_by_label("Search").fill("large")
    assert shown.all_inner_texts() == ["Theorem 1"]
    assert page.locator("output").inner_text() == "1 of 4"


def test_the_graph_leads_to_a_statement_and_that_to_its_definitions(visit):
    page = visit("report/pages/graph.html")
    page.locator(".node.false", has_text="✗ false").first.click()
    page.wait_for_url("**/ops.lemma9.html")
    page.locator("math a", has_text="square").first.click()
    assert "square" in page.locator(":target").inner_text()


def test_every_kind_of_page_fits_a_phone(visit, built):
    kinds = "graph", "figures", "lemmas", "trust", "ops.theorem1", "lemma-ops.hashing.rescue"
    for path in (
        "report/index.html",
        "own-report/pages/claim-pair.html",
        *(f"report/pages/{k}.html" for k in kinds),
    ):
        page = visit(path, width=360)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        cut = (
            "[...document.querySelectorAll('.formula')].filter(f => f.scrollWidth > f.clientWidth + 2).length"
        )
        assert page.evaluate(cut) == 0, path


def test_print_unfolds_the_proofs(visit):
    page = visit("report/pages/ops.theorem1.html")
    hints = page.locator("pre", has_text="rescue(x)").first
    assert not hints.is_visible()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert hints.is_visible() and not page.locator("nav").is_visible()


@pytest.mark.parametrize("path", ["index.html", "pages/claim-pair.html", "pages/claim-Pair-2.html"])
def test_a_users_text_stays_text(visit, path):
    page = visit(f"own-report/{path}")
    assert page.title() != "taken"
    assert page.locator("main script, main img").count() == 0
    assert "taken" in page.locator("main").inner_text()
