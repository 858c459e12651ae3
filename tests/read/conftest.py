import json
import tempfile
from pathlib import Path

import pytest

from efire.database import Database
from efire.ingest import ingest_all
from efire.read.naming import read_naming
from efire.read.sources import sources
from efire.read.triples import open_triples
from efire.settings import Settings
from efire.steps import Runner, open_tables


class Ingested:
    def __init__(self, files, merged):
        self.files, self.merged, self.info = files, merged, merged.info
        self.notes = "\n".join(merged.info["notes"])

    def query(self, sql):
        with Database() as db:
            open_tables(db, [*self.files, self.merged])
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
        naming = run(read_naming, sources(entity_aliases), sources(relation_aliases))
        return Ingested(*ingest_all(run, {"mentions": sources(mentions), "documents": sources(documents)}, naming, []))

    return ingested


@pytest.fixture(scope="module")
def triples():
    with Database() as db:

        def triples(table, columns="subject, relation, object", **options):
            open_triples(db, sources(table)[0], **options)
            return db.rows(f"SELECT {columns} FROM triples_read ORDER BY row")

        yield triples
