"""Public data sets of real extractor output. datasets.tsv pins each file to a commit and a checksum."""

import csv
from pathlib import Path
from typing import NamedTuple

import httpx

from efire.engine.progress import progress_bar
from efire.engine.runner import Runner
from efire.engine.scratch import scratch_folder
from efire.engine.source import Source
from efire.engine.steps import Work, step
from efire.engine.writing import copy_into
from efire.experiments.download import download
from efire.read.documents import read_documents
from efire.read.triples import open_triples
from efire.settings import Settings

CATALOGUE = Path(__file__).with_name("datasets.tsv")
CONFIG = 'mentions = "mentions.csv"\nkb = "kb.tsv"\ngold = "gold.tsv"\n'


class DataSet(NamedTuple):
    contents: str
    credit: str
    licence: str
    # A language model and DBpedia spell one name differently, down to the quotes around a literal.
    fold_names: bool = False


DATA_SETS = {
    "redocred-5": DataSet(
        "Five document-level models on Re-DocRED's test split, unscored. The KB is its dev split.",
        "Re-DocRED: Tan et al., github.com/tonytan48/Re-DocRED. Predictions: github.com/XingYing-stack/LogicST.",
        "Re-DocRED is under the MIT licence. The predictions state none.",
    ),
    "llm-vicuna": DataSet(
        "Vicuna-13B's triples on Text2KGBench, unscored, with their sentences. The KB is its training split.",
        "Text2KGBench: Mihindukulasooriya, Tiwari, Enguix and Lata, github.com/cenguix/Text2KGBench.",
        "CC BY-SA 4.0.",
        fold_names=True,
    ),
}


def files_of(name: str) -> list[dict[str, str]]:
    with CATALOGUE.open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == name]


def fetch(name: str, folder: Path, base_url: str) -> None:
    """Download a set into `folder`/raw, and put its mentions, KB and gold beside that as plain tables."""
    files = files_of(name)
    raw: dict[str, list[Source]] = {}
    with httpx.Client(follow_redirects=True, timeout=30) as client, progress_bar(name) as report:
        for done, file in enumerate(files, 1):
            path = folder.absolute() / "raw" / file["path"]
            download(client, f"{base_url.rstrip('/')}/{file['path']}", path, int(file["bytes"]), file["sha256"])
            raw.setdefault(file["role"], []).append(Source(path.name, file["sha256"], path))
            report(done / len(files))
    with scratch_folder(folder) as scratch:
        run = Runner(Settings(), scratch)
        run(read_documents, raw["gold"])
        prepared = run(prepare, name, raw)
        copy_into(folder, list(prepared.folder.iterdir()))


@step(may_read="documents document_entities", writes="mentions.csv kb.tsv gold.tsv efire.toml CREDIT.txt")
def prepare(work: Work, name: str, raw: dict[str, list[Source]]) -> None:
    db, data = work.db, DATA_SETS[name]
    db.execute("CREATE TABLE gathered (role TEXT, file TEXT, subject TEXT, relation TEXT, object TEXT, document TEXT)")
    for role in ("mentions", "kb", "gold"):
        for source in raw[role]:
            open_triples(db, source, optional=["document"])
            db.execute(
                "INSERT INTO gathered SELECT ?, ?, subject, relation, object, document FROM triples_read ORDER BY row",
                role,
                source.name,
            )
    db.run("experiments/dataset", fold_names=data.fold_names)
    for file in ("mentions.csv", "kb.tsv", "gold.tsv"):
        db.write_for_spreadsheets(f"prepared_{Path(file).stem}", work.folder / file)
    (work.folder / "efire.toml").write_text(CONFIG, "utf-8")
    (work.folder / "CREDIT.txt").write_text(f"{data.contents}\n{data.credit}\n{data.licence}\n", "utf-8")
