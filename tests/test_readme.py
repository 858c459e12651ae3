import re
import shlex
from pathlib import Path

import pytest

from efire.cli import main

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.mark.slow
def test_the_examples_on_the_bundled_data_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "efire").symlink_to(ROOT / "efire")
    bundled = [
        block for page in ("README.md", "docs/audit.md") for block in blocks(page, "sh") if "efire/example" in block
    ]
    # The workbench serves until it is stopped, and has tests of its own.
    commands = [line for block in bundled for line in block.splitlines() if not line.startswith("efire open")]
    assert [main(shlex.split(line)[1:]) for line in commands] == [0] * 4
    [code] = blocks("README.md", "python")
    exec(code, {})


@pytest.mark.parametrize(
    "page", ["README.md", "CHANGELOG.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
)
def test_links_lead_to_a_page_and_its_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text("utf-8")):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                target,
                anchor,
            )
