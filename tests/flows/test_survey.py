import json
import subprocess
import sys

import pytest

from tests.experiments.benchmarks import write_semeval


@pytest.mark.server
def test_the_command_writes_the_table_and_measures_a_row_once(prefect_api, tmp_path):
    data, out = write_semeval(tmp_path / "data"), tmp_path / "out"

    def results():
        subprocess.run([sys.executable, "-m", "efire", "survey", data, "--row", "maxent", "--out", out], check=True)
        return json.loads((out / "survey.json").read_text())

    [first] = results()
    assert first["figures"] == {"macro F1": 100} and first["training_seconds"] > 0
    assert "| maxent | semeval2010 | macro F1 100 |" in (out / "survey.md").read_text()
    assert results() == [first]  # Measured again, its timings would differ.
