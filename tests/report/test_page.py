"""report.html in headless Chromium."""

import shlex

import pandas as pd
import pytest

import efire
from efire import example
from efire.cli import main
from tests.browser import ODD, serious_faults, tab_to, too_wide_for_a_phone
from tests.cases import constraints_frame

pytestmark = pytest.mark.browser


@pytest.fixture
def visit(page):
    def open_report(result):
        page.goto((result.folder / "report.html").as_uri())
        return page

    return open_report


@pytest.fixture(scope="module", params=["efire", "efire-plus"])
def result(request):
    return efire.resolve(example.MENTIONS, kb=example.KB, gold=example.GOLD, method=request.param)


def shown(page, column):
    return page.locator(f"#table td.{column}").all_text_contents()


def test_search_and_sort(visit, result):
    page = visit(result)
    page.fill("#search", "CAPITAL united")
    capitals = result.facts[(result.facts.relation == "capital") & result.facts.subject.str.startswith("United")]
    assert shown(page, "subject") == list(capitals.subject)
    page.fill("#search", "sao paulo")
    assert "São Paulo" in shown(page, "subject")

    page.fill("#search", "")
    page.click("#table th:has-text('Mentions') button")
    assert list(map(int, shown(page, "mentions"))) == list(result.facts.mentions.nlargest(10))
    page.click("#table th:has-text('Subject') button")
    assert shown(page, "subject")[0] == result.facts.subject.min()
    page.click("#table [data-key=Next]")
    assert page.inner_text("#table .range") == f"11 to 20 of {len(result.facts)}"

    page.click("#accuracy th:has-text('Relation') button")
    assert page.locator("#accuracy td.relation").all_text_contents() == sorted(set(result.facts.relation))


def test_a_row_opens_into_what_the_terminal_says(visit, result):
    page = visit(result)
    for verdict in ("kept", "rejected", *["doubtful"] * bool(len(result.doubtful))):
        page.click(f"[data-tab={verdict}]")
        for row in range(2):
            names = [shown(page, column)[row].strip() for column in ("subject", "relation", "object")]
            page.locator(".toggle").nth(row).click()
            (decision,), text = result.explain(*names).decisions, page.text_content(".why")
            said = [decision.reason, *(note for note in decision.notes if not note.startswith(("Margin", "Would")))]
            said += [decision.mentions[0]["sentence"], *(rule["source"] for rule in decision.constraints)]
            said += ["\n".join(lines) for lines in decision.remedies.values()]
            assert (decision.verdict, [sentence for sentence in said if sentence not in text]) == (verdict, [])
            assert "log-odds" not in page.inner_text(".why")
            page.locator(".toggle").nth(row).click()


def test_constraints_and_the_picture_lead_to_their_rejections(visit, result):
    page = visit(result)
    busiest = result.rejected.groupby(["constraint", "constraint_relation", "constraint_other"], dropna=False).size()
    page.locator("[data-rule]").first.click()
    assert page.inner_text("#table .range").endswith(f" of {busiest.max()}")
    page.click("[data-tab=kept]")
    assert page.inner_text("#table .range").endswith(f" of {len(result.facts)}")
    assert page.is_hidden("#rule")

    page.fill("#entity", "united states")
    page.press("#entity", "Enter")
    page.locator("#picture .rejected:has(b)").first.click()
    assert "United States" in page.inner_text(".row:has(:focus[aria-expanded=true])")


def test_the_keyboard_passes_through_and_keeps_its_place(visit, result):
    page = visit(result)
    tab_to(page, "[data-key='sort subject']")
    page.keyboard.press("Enter")
    assert page.get_attribute("th:has(:focus)", "aria-sort") == "ascending"
    tab_to(page, ".toggle")
    page.evaluate("addEventListener('keydown', (event) => window.swallowed ||= event.defaultPrevented)")
    for key in ("Control+c", "Enter"):
        page.keyboard.press(key)
    assert (page.is_visible(".why"), page.evaluate("window.swallowed")) == (True, False)
    tab_to(page, "#table [data-key=Next]")
    for _ in range(2):
        page.keyboard.press("Enter")
    assert page.inner_text("#table .range").startswith("21 to 30")


@pytest.mark.parametrize("result", ["efire-plus"], indirect=True)
def test_it_is_accessible_and_fits_a_phone(visit, result):
    page = visit(result)
    page.click("[data-tab=rejected]")
    page.locator(".row").first.click()
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert (serious_faults(page), too_wide_for_a_phone(page)) == ([], [])


def test_the_advice_for_a_constraint_runs_and_the_next_report_shows_the_change(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [("ENG_010", "r", "x"), ("ENG_010", "r", "x"), ("ENG_010", "r", "y"), ("ENG_011", "born", "2010")]
    pd.DataFrame(rows, columns=["subject", "relation", "object"]).assign(score=0.9).to_csv("m.csv", index=False)
    constraints_frame([("S-unique", "r", None)]).to_csv("c.csv", index=False)
    assert main(["resolve", "m.csv", "--constraints", "c.csv", "--out", "my out"]) == 0
    page.goto((tmp_path / "my out" / "report.html").as_uri())
    page.fill("#search", "eng_010")
    assert shown(page, "subject") == ["ENG_010"]

    page.click("[data-tab=rejected]")
    page.click(".row")
    lines, command = page.locator(".rule pre").all_text_contents()
    (tmp_path / "allow.csv").write_text(lines)
    assert main(shlex.split(command)[1:]) == 0
    page.reload()
    assert page.locator("#changes td:is(.change, .object)").all_text_contents() == ["gained", "y"]
    assert str(tmp_path) not in (tmp_path / "my out" / "report.html").read_text()


def test_markup_in_names_stays_text(visit):
    subject, relation, other = ODD
    rows = [(subject, relation, "x", 0.9, subject), (subject, relation, other, 0.6, relation)]
    mentions = pd.DataFrame(rows, columns=["subject", "relation", "object", "score", "sentence"])
    rules = constraints_frame([("S-unique", relation, None)])
    page = visit(efire.resolve(mentions, constraints=rules, gold=mentions, method="efire"))
    page.click("[data-tab=rejected]")
    page.click(".row")
    assert page.inner_text(".verdict") == f"Lost to ({subject}, {relation}, x): a subject has one {relation}."
    assert page.inner_text(".row .object").strip() == other
    assert relation in page.inner_text("#constraints")
    assert relation in page.inner_text("#accuracy")
    assert (page.locator("img").count(), page.locator("script:not([type])").count()) == (0, 2)


def test_an_empty_result_opens(visit):
    page = visit(efire.resolve(pd.DataFrame([("a", "NA", "b")], columns=["subject", "relation", "object"])))
    assert page.inner_text("#table .range") == "Nothing matches."
