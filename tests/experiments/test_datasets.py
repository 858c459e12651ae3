import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pandas as pd
import pytest

from efire.cli import main
from efire.errors import EfireError
from efire.experiments import download as downloading
from efire.experiments.datasets import DATA_SETS, files_of

CONTENT = b"the whole file"


@pytest.fixture
def server(monkeypatch):
    """Serves `server.read(path)` on loopback, after it has gone through `server.faults`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            body, fault = served.read(self.path), served.faults.pop(0) if served.faults else None
            self.send_response(fault if isinstance(fault, int) else 200)
            self.send_header("Content-Length", str(len(body) * (2 if fault == "longer" else 1)))
            self.end_headers()
            self.wfile.write({"cut off": body[:5], "altered": body[::-1], "longer": body * 2}.get(fault, body))

        def log_message(self, *_):
            pass

    monkeypatch.setattr(downloading, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.faults, served.read = 0, [], lambda path: CONTENT
        served.url = f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


def download(server, path):
    with httpx.Client(trust_env=False) as client:
        downloading.download(client, server.url, path, len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


def test_passing_faults_are_retried_and_a_right_file_is_not_fetched_again(server, tmp_path):
    (tmp_path / "file").write_bytes(CONTENT[:3])
    server.faults = ["cut off", 503, "altered"]
    download(server, tmp_path / "file")
    download(server, tmp_path / "file")
    assert ((tmp_path / "file").read_bytes(), server.requests) == (CONTENT, 4)


@pytest.mark.parametrize(
    ("fault", "message", "requests"),
    [("altered", "checksum", 4), ("cut off", "complete message body", 4), ("longer", "longer", 4), (404, "404", 1)],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, tmp_path, fault, message, requests):
    server.faults = [fault] * 9
    with pytest.raises(EfireError, match=message):
        download(server, tmp_path / "file")
    assert (list(tmp_path.iterdir()), server.requests) == ([], requests)


def test_the_list_gives_credit_and_every_file_is_pinned(capsys):
    assert main(["datasets"]) == 0
    shown = capsys.readouterr().out
    assert "CC BY-SA" in shown and "Tan et al." in shown
    assert {len(file["path"].split("/")[2]) for name in DATA_SETS for file in files_of(name)} == {40}


@pytest.mark.parametrize("name", DATA_SETS)
@pytest.mark.slow
def test_a_set_is_downloaded_prepared_and_resolved_in_one_command(server, shared_data, tmp_path, name):
    server.read, server.faults = lambda path: (shared_data / "upstream" / path[1:]).read_bytes(), ["cut off"]
    assert main(["datasets", name, "--base-url", server.url, "--out", str(tmp_path), "--resolve"]) == 0
    expected = json.loads((shared_data / "reference.json").read_text())[name]
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    # The reference takes an empty list for a name. Merged names make repeats of two wordings in one response.
    empty_lists = pd.read_csv(shared_data / name / "mentions.csv.gz").object.eq("[]").sum()
    assert summary["mentions"] + summary["repeats"] == expected["mentions"] - empty_lists
    assert len(pd.read_csv(tmp_path / "gold.tsv", sep="\t")) == expected["gold"]
    assert summary["metrics"]["ap"] > 0.95 * expected["efire"]["ap"]
