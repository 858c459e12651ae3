"""What one workbench holds: the run on show, and any run under way."""

import json
import logging
import signal
import sys
import threading
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from efire.audit import SUSPECT
from efire.engine.source import file_digest
from efire.engine.steps import Info
from efire.errors import EfireError
from efire.report.changes import CHANGES_SHOWN, what_changed
from efire.runs.publish import good_runs, latest_run
from efire.runs.verdicts import ROLES, verdict_file
from efire.workbench.again import out_of, run_in
from efire.workbench.index import Index
from efire.workbench.sheets import SHEETS

log = logging.getLogger("efire")


class Bench:
    """It moves on to each new run in its folder, whoever makes that."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.out, self._first, self._scratch = out_of(folder), run_in(folder), scratch
        self._seen = self._newest()
        self._busy = threading.Lock()
        self._process: Popen[bytes] | None = None
        self.progress: Info | None = None
        self.error: str | None = None
        self.edition = 0
        self._show(self._first if self._first.parent.name == "runs" else self._seen[0])

    def state(self) -> Info:
        """What every page polls."""
        if self._newest() != self._seen:
            self._start(rerun=False)
        files = {role: verdict_file(self.out, role) for role in ROLES}
        saved = {role: file_digest(path) for role, path in files.items() if path.is_file()}
        inputs = self.index.summary["inputs"]
        read = {role: {each["sha256"] for each in inputs.get(role, ())} for role in ROLES}
        pending = any(
            digest not in read[role] and (read[role] or SHEETS[role].read(self.out)) for role, digest in saved.items()
        )
        return {
            "edition": self.edition,
            "saved": " ".join(saved.values()),
            "pending": bool(pending),
            "progress": self.progress,
            "error": self.error,
        }

    def run_again(self) -> None:
        if not self._start(rerun=True):
            raise EfireError("A run is under way. Verdicts given since it began go into the next.")

    def close(self) -> None:
        """Stop any run under way. It leaves nothing behind."""
        if process := self._process:
            process.send_signal(signal.SIGINT)
            process.wait()

    def _newest(self) -> tuple[Path, int]:
        """An audit is made anew in its place, and is told from the one before by its time."""
        run = latest_run(self.out) or self._first
        summary = run / "summary.json"
        return run, summary.stat().st_mtime_ns if summary.exists() else 0

    def _start(self, rerun: bool) -> bool:
        if not self._busy.acquire(blocking=False):
            return False
        self.progress, self.error = {"step": "starting", "share": 0}, None
        threading.Thread(target=self._work, args=(rerun,), daemon=True).start()
        return True

    def _work(self, rerun: bool) -> None:
        try:
            if rerun:
                self._run()
            self.progress, self._seen = {"step": "opening the new run", "share": 0.9}, self._newest()
            self._show(self._seen[0])
        except (EfireError, OSError) as error:
            self.error = str(error)
        except Exception as error:
            log.exception("The new run could not be opened.")
            self.error = f"The new run could not be opened: {error}"
        finally:
            self.progress = None
            self._busy.release()

    def _run(self) -> None:
        """In a process of its own, so that pages stay quick. Its progress goes by how long each step took before."""
        seconds = {step.replace("_", " "): max(took, 0.02) for step, took in self.index.summary["seconds"].items()}
        command = [sys.executable, "-P", "-m", "efire.workbench.again", str(self.index.run), str(self.out)]
        done, whole, error = 0.0, sum(seconds.values()), None
        with Popen(command, stdin=DEVNULL, stdout=PIPE, start_new_session=True) as process:
            self._process = process
            for message in (json.loads(line) for line in process.stdout or () if line.startswith(b"{")):
                if step := message.get("step"):
                    self.progress = {"step": step, "share": 0.9 * done / whole}
                    done += seconds.pop(step, 0)
                error = message.get("error")
        self._process = None
        if process.returncode:
            raise EfireError(error or f"The run stopped with status {process.returncode}. The terminal may say why.")

    def _show(self, run: Path) -> None:
        index = Index(run, self._scratch)
        if index.is_audit:
            self.changes = _changed_suspects(self.index, index) if self.edition else None
        else:
            earlier = [each for each in good_runs(self.out) if each < run] if latest_run(self.out) else []
            # A run that was taken out of its --out comes before all that followed from it.
            earlier += [self._first] * (self._first == self.out.parent and run != self._first)
            earlier += [self.index.run] if self.edition else []
            self.changes = what_changed(earlier[0] if earlier else None, run)
        self.index: Index = index
        self.edition += 1


def _changed_suspects(before: Index, after: Index) -> Info:
    def suspects(index: Index) -> dict[tuple[str, ...], str]:
        with index.asking() as db:
            rows = db.rows("SELECT subject, relation, object, note FROM entries WHERE suspicion >= ?", SUSPECT)
        return {tuple(triple): note for *triple, note in rows}

    was, now = suspects(before), suspects(after)
    changes = {
        "suspect": [(triple, note) for triple, note in now.items() if triple not in was],
        "cleared": [(triple, f"It was suspect: {note}") for triple, note in was.items() if triple not in now],
    }
    rows = [
        {"change": change, "subject": subject, "relation": relation, "object": object, "why": why}
        for change, each in changes.items()
        for (subject, relation, object), why in each[:CHANGES_SHOWN]
    ]
    counts = {change: len(each) for change, each in changes.items()}
    headline = "{suspect:,} newly suspect, {cleared:,} cleared.".format_map(counts)
    return {"headline": headline, "causes": None, "counts": counts, "rows": rows}
