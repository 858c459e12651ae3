"""Read and parse each document once."""

import hashlib
import json
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from efire.engine.runner import Runner, log
from efire.engine.source import Source
from efire.engine.steps import SETTING, Output, Work, step
from efire.errors import InputError
from efire.extractors.settings import TextJob
from efire.text.corpus import skipped_notes, skipping
from efire.text.documents import RECORDS, holds_pairs, read_documents
from efire.text.parsing import language
from efire.text.preparation import prepared
from efire.text.store import DOCUMENTS, PARSES, as_line, from_line, save_documents

# Shorter records share a task, since each task costs about as much as parsing this many characters.
SHARED_TASK = 1500
PARSING = (
    "efire.text.corpus efire.text.documents efire.text.formats efire.text.parsing efire.text.preparation "
    "efire.text.sentences efire.text.store spacy pypdf trafilatura markdown-it-py"
)


def parse_files(run: Runner, job: TextJob, texts: list[Source], parses: bool) -> list[Output[Any]]:
    # The model's own description is in the key, so that a new version of it parses again.
    meta = language(job.spacy_model).meta if parses else None
    model = meta and json.dumps([meta.get(name) for name in ("lang", "name", "version", "performance")])
    folder = Path(tempfile.mkdtemp(dir=run.scratch))
    faults = list[str]() if job.skip_bad_rows else None
    parts = (part for source in texts for part in _parts(source, folder, faults))
    parsed = run.each(parse.on(part, part.file.parent == folder, model) for part in parts)
    for note in skipped_notes(faults):
        log.warning("%s", note)
    return parsed


@step(writes=DOCUMENTS, may_write=PARSES, depends_on=PARSING)
def parse(
    work: Work,
    source: Source,
    is_part: bool,
    model: str | None,
    *,
    spacy_model: str = SETTING,
    skip_bad_rows: bool = SETTING,
) -> None:
    """Read a document, and find its sentences, tags, dependencies and names."""
    try:
        lines = source.file.read_text("utf-8").splitlines() if is_part else []
        documents = list(map(from_line, lines) if is_part else read_documents(source.file, source.name))
        if not (is_part or any(each.text for each in documents)):
            work.note(f"{source.name} holds no running text.")
    except InputError as error:
        if not skip_bad_rows:
            raise InputError(f"{error} --skip-bad-rows goes on without such files.") from None
        work.note(f"Skipped: {error}")
        documents = []
    save_documents(prepared(documents, spacy_model, parses=bool(model), entities=False), work.folder)


def _parts(source: Source, folder: Path, faults: list[str] | None) -> Iterator[Source]:
    """A file of records is cut where their content says, so that a new record leaves the other parts as they were."""
    if source.suffix not in RECORDS and not _is_corpus(source):
        yield source
        return
    lines, name = list[str](), ""
    with skipping(faults):
        for document in read_documents(source.file, source.name, faults):
            lines.append(as_line(document))
            name = name or document.id
            if zlib.crc32(lines[-1].encode()) % SHARED_TASK < len(document.text):
                yield _written(lines, name, folder)
                lines, name = [], ""
    if lines:
        yield _written(lines, name, folder)


def _is_corpus(source: Source) -> bool:
    """OpenNRE's own files end in .txt. One that cannot be read is left for its step to report."""
    try:
        return source.suffix == ".txt" and holds_pairs(source.file)
    except InputError:
        return False


def _written(lines: list[str], name: str, folder: Path) -> Source:
    content = "".join(lines).encode()
    digest = hashlib.sha256(content).hexdigest()
    (folder / digest).write_bytes(content)
    return Source(name, digest, folder / digest, nameless=True)
