import subprocess
import sys

import pytest

from efire.cli import COMMANDS
from efire.example import KB, MENTIONS

HEAVY = {"duckdb", "highspy", "matplotlib", "numpy", "pandas", "prefect", "pulp", "scipy", "sklearn", "torch"}


def imported_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    return set(printed.splitlines()[-1].split())


def test_help_and_usage_errors_import_nothing_heavy():
    calls = [["--help"], ["resolve"], ["run"], *([name, "--no-such-option"] for name in COMMANDS)]
    code = f"""
from contextlib import suppress
from efire.cli import main
for call in {calls}:
    with suppress(SystemExit):
        assert main(call) == 2"""
    assert not HEAVY & imported_by(code)


@pytest.mark.parametrize("method", ["efire", "efire-plus"])
def test_the_library_needs_neither_prefect_nor_pandas(method):
    code = f"import efire; efire.resolve({str(MENTIONS)!r}, kb={str(KB)!r}, method={method!r})"
    assert not {"prefect", "pandas", "matplotlib", "sklearn"} & imported_by(code)
