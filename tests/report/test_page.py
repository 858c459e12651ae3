"""report.html in headless Chromium."""

import shutil

import pandas as pd
import pytest

import efire
from efire import example
from tests.cases import constraints_frame

pytestmark = pytest.mark.browser
ODD = ["</script><script>console.error(1)</script>", "<img src=x onerror=console.error(2)>", "[red]{rule}$&<!--"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Open a result's report. Afterwards, there must have been no console message and no request but for the page."""
    page, faults = browser.new_page(), []
    page.on("console", faults.append)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.endswith("/report.html") or faults.append(request))

    def open_report(result):
        page.goto((result.folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


@pytest.fixture(scope="module", params=["efire", "efire-plus"])
def result(request):
    return efire.resolve(example.MENTIONS, kb=example.KB, gold=example.GOLD, method=request.param)


def test_search_and_sort(visit, result):
    page = visit(result)
    page.fill("#search", "CAPITAL united")
    capitals = result.facts[(result.facts.relation == "capital") & result.facts.subject.str.startswith("United")]
    assert page.locator(".row .subject").all_inner_texts() == list(capitals.subject)

    page.fill("#search", "")
    page.click("#rows th:has-text('Mentions') button")
    counts = page.locator(".row [data-label=mentions]").all_inner_texts()
    assert list(map(int, counts)) == list(result.facts.mentions.nlargest(10))
    page.click("#rows th:has-text('Subject') button")
    assert page.locator(".row .subject").first.inner_text() == result.facts.subject.min()
    page.click("#next")
    assert page.inner_text("#range") == f"11 to 20 of {len(result.facts)}"


def test_a_row_opens_into_what_the_terminal_says(visit, result):
    page = visit(result)
    for verdict in ("kept", "rejected"):
        page.click(f"[data-verdict={verdict}]")
        for row in range(4):
            page.locator(".row").nth(row).click()
            names = page.locator(".row[aria-expanded=true] :is(td.subject, td.relation, td.object)").all_text_contents()
            (decision,), text = result.explain(*names).decisions, page.inner_text(".why")
            said = [decision.reason, *(note for note in decision.notes if not note.startswith(("Margin", "Would")))]
            said += [decision.mentions[0]["sentence"], *(rule["source"] for rule in decision.constraints)]
            said += ["\n".join(lines) for lines in decision.remedies.values()]
            assert [sentence for sentence in said if sentence not in text] == []


def test_constraints_and_the_picture_lead_to_their_rejections(visit, result):
    page = visit(result)
    busiest = result.rejected.groupby(["constraint", "constraint_relation", "constraint_other"], dropna=False).size()
    page.locator("[data-rule]").first.click()
    assert page.inner_text("#range").endswith(f" of {busiest.max()}")

    page.fill("#entity", "Japan")
    page.press("#entity", "Enter")
    assert page.locator("#picture path").count() >= page.locator("#picture .rejected").count() > 0
    page.locator("#picture .rejected").first.click()
    assert "Japan" in page.inner_text(".row[aria-expanded=true]")


def test_nothing_overflows_a_phone(visit, result):
    page = visit(result)
    page.set_viewport_size({"width": 360, "height": 740})
    page.locator(".row").first.click()
    too_wide = (
        "[document.documentElement, ...document.querySelectorAll('.card')].filter(e => e.scrollWidth > e.clientWidth)"
    )
    assert page.evaluate(f"{too_wide}.length") == 0


def test_markup_in_names_stays_text(visit):
    subject, relation, other = ODD
    rows = [(subject, relation, "x", 0.9, subject), (subject, relation, other, 0.6, relation)]
    mentions = pd.DataFrame(rows, columns=["subject", "relation", "object", "score", "sentence"])
    rules = constraints_frame([("S-unique", relation, None)])
    page = visit(efire.resolve(mentions, constraints=rules, gold=mentions, method="efire"))
    page.click("[data-verdict=rejected]")
    page.click(".row")
    assert page.inner_text(".verdict") == f"Lost to ({subject}, {relation}, x): a subject has one {relation}."
    assert page.inner_text(".row .object") == other
    assert relation in page.inner_text("#constraints")
    assert relation in page.inner_text("#accuracy")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_an_empty_result_opens(visit):
    page = visit(efire.resolve(pd.DataFrame([("a", "NA", "b")], columns=["subject", "relation", "object"])))
    assert page.inner_text("#range") == "Nothing on this page matches."
