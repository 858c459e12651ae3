"""Whole jobs in the workbench, in headless Chromium."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import efire
from efire import example
from efire.job import Job, run_directly
from efire.workbench.sheets import LABELS, MERGES
from tests.browser import ODD, serious_faults, tab_to, too_wide_for_a_phone
from tests.cases import triples_of
from tests.workbench.serving import small_run

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)


def test_review_undo_and_run_again_by_keyboard_alone(tmp_path, serve, page):
    out = small_run(tmp_path).out
    page.goto(serve(out).address)
    tab_to(page, "nav a[href='/review']")
    page.keyboard.press("Enter")

    def press(key, left):
        page.keyboard.press(key)
        expect(page.locator("[data-tab=facts]")).to_have_text(f"Facts {left}")

    first = page.inner_text(".asked")
    press("n", 6)
    press("u", 7)
    assert (page.inner_text(".asked"), LABELS.read(out)) == (first, [])
    for left in reversed(range(7)):
        press(
            "y"
            if page.inner_text(".asked") == "São Paulo in Peru"
            else "n"
            if "Brazil" in page.inner_text(".asked")
            else "s",
            left,
        )
    expect(page.locator(".estimate .figure")).to_have_text("0%")

    tab_to(page, "#run", back=True)
    page.keyboard.press("Enter")
    expect(page.locator("progress")).to_be_visible()
    expect(page.locator(".verdict")).to_contain_text("1 gained, 1 lost")
    assert ("São Paulo", "in", "Peru") in triples_of(efire.Result(out).facts)


def test_search_walk_go_back_and_lift_a_constraint(tmp_path, serve, page):
    out = small_run(tmp_path).out
    page.goto(serve(out).address)
    page.fill("[name=q]", "sao")
    expect(page.locator(".range")).to_have_text("1 to 1 of 1")
    page.click("td a:text('São Paulo')")
    expect(page.locator("mark").first).to_have_text("SAO PAULO")
    page.click(".spoke")
    expect(page.locator("h1")).to_have_text("Brazil")
    page.go_back()
    expect(page.locator("h1")).to_have_text("São Paulo")
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("sao")
    assert "token" not in page.url

    page.click("[data-tab=rejected]")
    page.click(".row:has-text('Peru') .toggle")
    page.click("text=What would lifting it do?")
    expect(page.locator("h3").first).to_have_text("1 would be freed")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    page.click("text=Lift it")
    expect(other_tab.locator("button:text('Lift it')")).to_have_attribute("aria-pressed", "true")
    page.click("#run")
    expect(page.locator(".line")).to_contain_text("had lost to (São Paulo, in, Brazil)")
    expect(other_tab.locator(".lead").first).to_have_text("It is not in force in this run.")


def test_names_and_then_corrections_are_asked(tmp_path, serve, page):
    rows = [
        (name, "born in", "Ulm", 0.9) for name in ("Albert Einstein", "Albert Einstein", "Albert Einstein (physicist)")
    ]
    rows += [("Marie Curie", "born in", "Warsaw", 0.99)] * 3
    pd.DataFrame(rows, columns=[*LABELS.keys, "score"]).to_csv(tmp_path / "m.csv", index=False)
    (tmp_path / "kb.csv").write_text("subject,relation,object\nMarie Curie,born in,Paris\n")
    (tmp_path / "c.csv").write_text("kind,relation\nS-unique,born in\n")
    out = tmp_path / "out"
    run_directly(
        Job(mentions=[tmp_path / "m.csv"], kb=[tmp_path / "kb.csv"], constraints=[tmp_path / "c.csv"], out=out)
    )
    page.goto(serve(out).address.replace("/?", "/review?queue=names&"))
    expect(page.locator(".asked")).to_contain_text(["Albert Einstein"] * 2)
    page.keyboard.press("n")
    expect(page.locator(".question")).to_contain_text("Marie Curie born in Paris")
    page.keyboard.press("y")
    expect(page.locator("#toast")).to_contain_text("Marked right")
    assert list(MERGES.marks(out).values()) == ["no"]
    assert LABELS.marks(out) == {("Marie Curie", "born in", "Warsaw"): "yes"}


def test_every_page_is_accessible_and_fits_a_phone(tmp_path, serve, page):
    run_directly(Job(mentions=[example.MENTIONS], kb=[example.KB], out=tmp_path / "out"))
    page.goto(serve(tmp_path / "out").address)
    steps = [
        ("[data-tab=rejected]", "th.reason"),
        (".toggle", ".why .actions"),
        (".why button:text('Wrong')", "#toast button"),
        ("td.name a", ".fan"),
        ("nav a[href='/review']", ".asked"),
        ("nav a[href='/constraints']", ".toll"),
        (".item a", "h3"),
        ("nav a[href='/verdicts']", "text=Withdraw"),
    ]
    for place, (click, awaited) in enumerate(steps):
        page.locator(click).first.click()
        page.wait_for_selector(awaited)
        if place >= 2:
            assert (serious_faults(page), too_wide_for_a_phone(page)) == ([], []), page.url


def test_markup_in_names_stays_text(tmp_path, serve, page):
    subject, relation, other = ODD
    rows = [(subject, relation, other, 0.9, " ".join(ODD))]
    pd.DataFrame(rows, columns=[*LABELS.keys, "score", "sentence"]).to_csv(tmp_path / "m.csv", index=False)
    run_directly(Job(mentions=[tmp_path / "m.csv"], out=tmp_path / "out", method="efire"))
    page.goto(serve(tmp_path / "out").address)
    page.click("td.object a")
    expect(page.locator("h1")).to_have_text(other)
    expect(page.locator("mark")).to_have_text([subject, other])
    page.click("button:text('Wrong')")
    expect(page.locator("#toast")).to_contain_text(subject)
    assert (page.locator("img").count(), LABELS.marks(tmp_path / "out")) == (0, {tuple(ODD): "no"})
