"""The pages as a reader meets them: on a desktop, on a phone, and by keyboard."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import logmine
from tests.builder import Log
from tests.running import FIX, ROOT

OPEN = ".lm-panel:is([open], :popover-open)"
LONG_NAME = "mcp__plugin_project_management_tracker__search_issues_and_pull_requests"
LAYOUT_FAULTS = """
    const all = (selector) => [...document.querySelectorAll(selector)];
    const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const overlaps = (elements) => {
        const boxes = elements.map((each) => each.getBoundingClientRect());
        return elements.filter((_, n) => boxes.slice(0, n).some((other) => touch(boxes[n], other)));
    };
    const lines = (each) => new Set([...each.getClientRects()].map((box) => box.top)).size;
    const splitsAWord = (each) => {
        const text = document.createRange();
        text.selectNode(document.createTreeWalker(each, NodeFilter.SHOW_TEXT).nextNode() ?? each);
        return lines(text) > each.textContent.trim().split(" ").length;
    };
    all("details").forEach((each) => (each.open = true));
    const faults = {
        scrolls: all("html, .lm-table, .lm-number").filter((e) => e.scrollWidth > e.clientWidth + 1),
        broken: all(".lm-whole").filter((each) => lines(each) > 1),
        split: all(".lm-figure, th").filter(splitsAWord),
        overlaps: all(".lm-plot").flatMap((plot) => overlaps([...plot.querySelectorAll("text")])),
    };
    return Object.entries(faults).flatMap(
        ([fault, found]) => found.map((each) => `${fault}: ${each.textContent.slice(0, 40)}`)
    );
"""  # noqa: E501


@pytest.fixture(scope="session")
def pages(sample_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    log = Log()
    log.request("toolu_1", LONG_NAME, {}).result("toolu_1", "Error: not found", error=True)
    results = {
        "report": logmine.report("lql", db=sample_store),
        "overview": logmine.report(logs=log.write(folder / "log.jsonl")),
        "compare": logmine.compare("lql", at=FIX, db=sample_store),
        "inconclusive": logmine.compare(
            "lql", at="2026-05-14", since="2026-05-01", db=sample_store
        ),
        "server": logmine.report("mcp__desk", db=sample_store),
        "audit": logmine.audit("lql", db=sample_store),
        "verify": logmine.verify("lql", build=ROOT / "examples" / "lql.py", db=sample_store),
    }
    for name, result in results.items():
        (folder / f"{name}.html").write_text(result.to_html(), encoding="utf-8")
    return folder


@pytest.fixture
def report(browser, pages):
    browser.get((pages / "report.html").as_uri())
    return browser


def press(browser, key):
    ActionChains(browser).send_keys(key).perform()
    return browser.switch_to.active_element


def open_panel(browser):
    return WebDriverWait(browser, 10).until(lambda _: browser.find_element(By.CSS_SELECTOR, OPEN))


@pytest.mark.parametrize("width", [1280, 390, 320])
@pytest.mark.parametrize(
    "name", ["report", "overview", "compare", "inconclusive", "server", "audit", "verify"]
)
def test_nothing_scrolls_sideways_breaks_a_flag_or_overlaps(browser, pages, name, width):
    # No browser makes its window as narrow as a phone.
    frame = pages / "frame.html"
    frame.write_text(f'<iframe src="{name}.html" width="{width}" height="800" frameborder="0">')
    browser.get(frame.as_uri())
    browser.switch_to.frame(0)
    assert browser.execute_script("return innerWidth") == width
    assert browser.execute_script(LAYOUT_FAULTS) == []


def test_three_changes_are_on_the_first_screen(report):
    changes = report.find_element(By.CLASS_NAME, "lm-entries")
    assert changes.text.count("Saves") == 3
    assert changes.rect["y"] + changes.rect["height"] < 720


@pytest.mark.parametrize(
    ("selector", "title"),
    [
        (".lm-figure button", "All errors"),
        ("button.lm-bar", "Errors of the category interface"),
        ("button.lm-strip", "Errors in the week from 2026-03-30"),
        ("tbody tr:nth-child(2) td", "Errors of update"),
    ],
)
def test_a_click_opens_the_calls(report, selector, title):
    target = report.find_element(By.CSS_SELECTOR, selector)
    report.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
    ActionChains(report).click(target).perform()
    panel = open_panel(report)
    assert panel.find_element(By.TAG_NAME, "h3").get_property("textContent") == title
    assert len(panel.find_elements(By.TAG_NAME, "samp")) == 20


def test_the_keyboard_opens_a_panel_and_comes_back(report):
    figure = report.find_element(By.CSS_SELECTOR, ".lm-figure button")
    report.execute_script("arguments[0].focus()", figure)
    assert press(report, Keys.ENTER).get_property("textContent") == "Close"
    assert press(report, Keys.ESCAPE) == figure
    assert report.find_elements(By.CSS_SELECTOR, OPEN) == []


@pytest.fixture
def modal(report):
    if not report.execute_script("return 'commandForElement' in HTMLButtonElement.prototype"):
        pytest.skip("this browser shows a popover")
    report.find_element(By.CSS_SELECTOR, ".lm-figure button").click()
    open_panel(report)
    return report


def test_tab_never_reaches_the_page_behind_a_panel(modal):
    for _ in range(4):
        focused = press(modal, Keys.TAB)
        assert modal.execute_script(
            "return arguments[0].matches('body, dialog, dialog *')", focused
        )


def test_a_click_on_the_dimmed_page_only_closes_the_panel(modal):
    label = modal.find_element(By.CSS_SELECTOR, "summary .lm-label")
    ActionChains(modal).click(label).perform()
    assert modal.find_elements(By.CSS_SELECTOR, f"{OPEN}, details[open]") == []


def test_paper_has_the_folded_changes_and_no_panel(modal):
    if modal.name != "chrome":
        pytest.skip("needs Chromium's print preview")
    seen = "return [...document.querySelectorAll(arguments[0])].map((e) => e.checkVisibility())"
    modal.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        assert set(modal.execute_script(seen, ".lm-more > ul, .lm-extra")) == {True}
        assert set(modal.execute_script(seen, ".lm-panel, .lm-more > summary")) == {False}
    finally:
        modal.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


def test_a_browser_without_commands_shows_a_popover(browser, pages):
    page = (pages / "report.html").read_text("utf-8")
    (file := pages / "older.html").write_text(re.sub(r' command\w*="[^"]*"', "", page), "utf-8")
    browser.get(file.as_uri())
    browser.find_element(By.CSS_SELECTOR, ".lm-figure button").click()
    open_panel(browser).find_element(By.TAG_NAME, "button").click()
    assert browser.find_elements(By.CSS_SELECTOR, OPEN) == []


def test_without_its_style_sheet_a_result_shows_no_panel(browser, tmp_path, sample_store):
    """That is how Jupyter shows a notebook that is not trusted, and it drops dialog tags too."""
    cell = logmine.report("lql", db=sample_store)._repr_html_().partition("</style>")[2]
    (file := tmp_path / "cell.html").write_text(re.sub("</?dialog[^>]*>", "", cell), "utf-8")
    browser.get(file.as_uri())
    text = browser.find_element(By.TAG_NAME, "body").text
    assert "Worst subcommands" in text
    assert "Trust this notebook" in text
    assert "the latest first" not in text


@pytest.mark.parametrize("switch", [".lm-entries + .lm-more > summary", ".lm-switch summary"])
def test_more_opens_below_its_control_and_tab_goes_there(report, switch):
    control = report.find_element(By.CSS_SELECTOR, switch)
    report.execute_script("arguments[0].focus()", control)
    place = control.rect["y"]
    assert press(report, Keys.ENTER).rect["y"] == place
    first = press(report, Keys.TAB)
    assert report.execute_script("return !!arguments[0].closest('.lm-more, .lm-extra')", first)
    assert 0 < first.rect["y"] - place < 80
