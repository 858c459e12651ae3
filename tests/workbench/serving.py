"""A small run, and a workbench on it."""

import socket
import threading
from contextlib import closing, contextmanager

import httpx
import pandas as pd
import uvicorn

from efire.job import Job, run_directly
from efire.workbench.app import make_app
from efire.workbench.bench import Bench

TOKEN = "token"
MENTIONS = [
    *[("São Paulo", "in", "Brazil", 0.95, source, f"d{source}", "SAO PAULO is in Brazil.") for source in "ab"],
    ("São Paulo", "in", "Peru", 0.8, "a", "d2", "From São Paulo to Peru."),
    *[("Lima", "in", "Peru", 0.95, source, "d3", "Lima, Peru.") for source in "ab"],
    ("Lima", "in", "Ann", 0.6, "b", "d4", "Ann is in Lima."),
    *[("Ann", "born", "Lima", 0.95, source, "d5", "Ann was born in Lima.") for source in "ab"],
    ("ENG_010", "born", "=1+1", 0.9, "a", "d6", "ENG_010 was born in =1+1."),
    ("ENG_011", "born", "2010", 0.9, "a", "d7", "ENG_011 was born in 2010."),
]


def small_run(folder, **options):
    """Two rejections under one constraint, of which one breaks a second too."""
    columns = ["subject", "relation", "object", "score", "source", "document", "sentence"]
    pd.DataFrame(MENTIONS, columns=columns).to_csv(folder / "mentions.csv", index=False)
    (folder / "rules.csv").write_text("kind,relation,other\nS-unique,in,\nS-O,born,in\n")
    given = {"mentions": [folder / "mentions.csv"], "constraints": [folder / "rules.csv"], "method": "efire"}
    job = Job(**given | options, out=folder / "out")
    run_directly(job)
    return job


@contextmanager
def serving(folder, scratch):
    """A client of a workbench on `folder`, which has its token."""
    with socket.create_server(("127.0.0.1", 0)) as listener, closing(Bench(folder, scratch)) as bench:
        server = uvicorn.Server(uvicorn.Config(make_app(bench, TOKEN), log_level="warning", lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(
                base_url=address, headers={"X-Efire-Token": TOKEN}, timeout=60, trust_env=False, verify=False
            ) as client:
                client.address = f"{address}/?token={TOKEN}"
                client.ask = lambda what, **query: client.get(f"/api/{what}", params=query).raise_for_status().json()
                yield client
        finally:
            server.should_exit = True
            thread.join()
