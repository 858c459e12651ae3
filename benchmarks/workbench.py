"""How long the workbench takes to open a run and to answer each kind of page, in CPU time of all threads.

python -m benchmarks.workbench DIR
"""

import asyncio
import resource
import sys
import tempfile
import time
from pathlib import Path

import httpx

from efire.workbench.app import make_app
from efire.workbench.bench import Bench


def questions(bench: Bench) -> dict[str, tuple[str, dict]]:
    """The entity and the constraint are the busiest, since those cost most."""
    with bench.index.asking() as db:
        hub = db.value("SELECT mode(object) FROM entries")
        [(subject, relation, object)] = db.rows(
            "SELECT subject, relation, object FROM entries WHERE object = ? ORDER BY n % 3 DESC, n LIMIT 1", hub
        )
        [(kind, first, other)] = db.rows("SELECT kind, relation, coalesce(other, '') FROM rules LIMIT 1")
    return {
        "first page": ("facts", {}),
        "search": ("facts", {"q": hub}),
        "sorted, far down": ("facts", {"sort": "object", "page": 10_000}),
        "explanation": ("decision", {"subject": subject, "relation": relation, "object": object}),
        "entity": ("entity", {"name": hub}),
        "review": ("review", {}),
        "constraints": ("constraints", {}),
        "preview": ("constraint", {"kind": kind, "relation": first, "other": other}),
    }


async def main(folder: Path, scratch: Path) -> None:
    started = time.process_time()
    bench = Bench(folder, scratch)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    print(f"opening: {time.process_time() - started:.1f} s, {peak:.1f} GB")
    transport = httpx.ASGITransport(make_app(bench, "token"))
    async with httpx.AsyncClient(transport=transport, headers={"X-Efire-Token": "token"}) as client:
        for title, (name, query) in questions(bench).items():
            started = time.process_time()
            (await client.get(f"http://localhost/api/{name}", params=query)).raise_for_status()
            print(f"{title}: {1000 * (time.process_time() - started):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(sys.argv[1]), Path(scratch)))
