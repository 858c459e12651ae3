import random

import pandas as pd
import pytest

from efire import InputError
from efire.ingest import batches
from efire.read.sources import sources


def small_files(save, count=14):
    draw = random.Random(0)
    for day in range(count):
        rows = f"1,a,b{day},q,0.2\n\n1,a,b{day},r,{draw.random() / 2}\n2,a,c,r,\n"
        save(f"m/{day:03}.csv", "mention_id,subject,object,relation,score\n" + rows)
    return save("m/999.csv", "subject,relation,object\na,r,b\n").parent


@pytest.mark.slow
def test_files_give_together_what_they_give_alone(ingested, save, monkeypatch):
    folder = small_files(save)
    save("m/percent.csv", "mention_id,subject,object,relation,score\n1,a,b,q,20\n1,a,b,r,80\n")
    for number in range(3):
        save(f"m/{number}.json", [{"id": number, "triples": [["a", "r", "b"], ["a", "r"]]}])
    for name, year in (("a", 1990.0), ("b", 2.5), ("c", pd.Timestamp("2020-01-02"))):
        frame = pd.DataFrame({"subject": ["007"], "relation": "in", "object": year, "score": 0.1 + 0.2})
        frame.to_parquet(folder / f"{name}.parquet")
    together = ingested(folder)
    monkeypatch.setattr(batches, "FEW_FILES", 100)
    alone = ingested(folder)
    assert len(together.run.paths("scores")) == 1 < len(alone.run.paths("scores"))
    assert (together.info, together.notes) == (alone.info, alone.notes)
    for table in ("scores", "mentions", "skipped"):
        query = f"SELECT COLUMNS(lambda name: name <> 'mention') FROM {table} ORDER BY ALL"
        assert together.query(query) == alone.query(query)


def test_the_file_at_fault_is_named(ingested, save):
    folder = small_files(save)
    save("m/005.csv", "mention_id,subject,object,relation,score\n1,a,b,q,high\n")
    with pytest.raises(InputError, match=r'005.csv, row 2: the score "high"'):
        ingested(folder)


def test_a_new_file_changes_only_its_batch(save, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FILES", 10)
    before = batches.batches(sources(small_files(save, 100)))
    after = batches.batches(sources(save("m/050a.csv", "subject,relation,object\nnew,r,b\n").parent))
    assert len(before) > 5
    assert len([batch for batch in after if batch not in before]) == 1
