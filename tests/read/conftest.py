import json
import tempfile
from pathlib import Path

import pytest

from efire.engine.database import Database
from efire.engine.runner import Runner
from efire.names.numbering import number_files
from efire.pipeline import STAGES
from efire.read.sources import sources, sources_by_role
from efire.read.triples import open_triples
from efire.settings import Settings


class Ingested:
    def __init__(self, run):
        self.run, self.info, self.notes = run, run.outputs[-1].report, "\n".join(run.outputs[-1].notes)

    def query(self, sql):
        with self.run.database(" ".join(name for name in self.run.tables if "." not in name)) as db:
            return db.rows(sql)

    def scores(self, columns="subject, relation, object, round(score, 6)"):
        return self.query(f"SELECT {columns} FROM scores ORDER BY ALL")


@pytest.fixture
def save(tmp_path):
    """Write text, bytes, or a list as JSON Lines."""

    def save(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def ingested(tmp_path):
    def ingested(mentions, documents=None, entity_aliases=None, relation_aliases=None, **settings):
        run = Runner(Settings(**settings), Path(tempfile.mkdtemp(dir=tmp_path)))
        tables = {"mentions": mentions, "documents": documents}
        given = sources_by_role(tables | {"entity_aliases": entity_aliases, "relation_aliases": relation_aliases})
        STAGES.ingest(run, given)
        number_files(run, given)
        return Ingested(run)

    return ingested


@pytest.fixture(scope="module")
def triples():
    with Database() as db:

        def triples(table, columns="subject, relation, object", **options):
            open_triples(db, sources(table)[0], **options)
            return db.rows(f"SELECT {columns} FROM triples_read ORDER BY row")

        yield triples
