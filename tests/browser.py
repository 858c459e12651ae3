"""Fixtures for pages in headless Chromium."""

import shutil

import pytest

ODD = ["</script><script>console.error(1)</script>", "<img src=x onerror=console.error(2)>", "[red]{rule}$&<!--"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """Afterwards, there must have been no console message, and no request to anywhere but here."""
    context, faults = browser.new_context(), []
    context.on("console", lambda message: "Failed to load resource" in message.text or faults.append(message.text))
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("request", lambda sent: sent.url.startswith(("file:", "http://127.0.0.1:")) or faults.append(sent.url))
    yield context.new_page()
    context.close()
    assert not faults


def tab_to(page, selector, back=False):
    """Press Tab until the focus is there."""
    page.wait_for_selector(selector)
    for _ in range(150):
        if page.locator(selector).and_(page.locator(":focus")).count():
            return
        page.keyboard.press("Shift+Tab" if back else "Tab")
    raise AssertionError(f"Tab never reaches {selector}")


def serious_faults(page):
    """What axe-core finds, in light and in dark."""
    from axe_playwright_python.sync_playwright import Axe

    found = []
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
        found += [
            (scheme, each["id"], each["nodes"][0]["html"])
            for each in violations
            if each["impact"] in ("serious", "critical")
        ]
    return found


def too_wide_for_a_phone(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 740})
    found = page.evaluate(
        """[document.documentElement, ...document.querySelectorAll('.card')]
        .filter(each => each.scrollWidth > each.clientWidth).map(each => each.outerHTML.slice(0, 200))"""
    )
    page.set_viewport_size(size)
    return found
