"""Run a trained extractor over a corpus."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from efire.engine.writing import replacing
from efire.errors import InputError
from efire.extractors.base import Extractor, PairRanker, load
from efire.text.corpus import NA, Mention, read_corpus

BATCH_SIZE = 4096
MIN_SCORE = 1e-4  # Smaller scores are left out, and so count as NA.
TEXT = pa.dictionary(pa.int32(), pa.string())
MENTIONS = pa.schema(
    {
        "mention_id": pa.int64(),
        "subject": TEXT,
        "object": TEXT,
        "relation": TEXT,
        "score": pa.float64(),
        "document": TEXT,
        "sentence": TEXT,
    }
)


def extract(corpus: Path, model: Path, out: Path) -> int:
    """Write each mention's distribution over the relations as Parquet, a batch at a time. Returns their number."""
    extractor, mentions, count = load(model), _distinct_mentions(corpus), 0
    with _replacing_parquet(out) as draft, pq.ParquetWriter(draft, MENTIONS, store_schema=False) as writer:
        while batch := list(islice(mentions, BATCH_SIZE)):
            writer.write_table(_mention_rows(batch, extractor, first_id=count + 1))
            count += len(batch)
    return count


def rank_pairs(corpus: Path, model: Path, out: Path) -> int:
    """Write an attention model's own ranking of triples, in the columns of facts.parquet. Returns their number."""
    extractor = load(model)
    if not isinstance(extractor, PairRanker):
        raise InputError(f"{model} scores sentences, not pairs. Train cnn-att or pcnn-att for a ranking of pairs.")
    pairs, scores = extractor.rank_pairs(list(_distinct_mentions(corpus)))
    row, relation = np.nonzero((scores >= MIN_SCORE) & (np.array(extractor.relations) != NA))
    best_first = np.argsort(-scores[row, relation], kind="stable")
    row, relation = row[best_first], relation[best_first]
    subjects, objects = zip(*pairs, strict=True)
    facts = {
        "subject": _repeated(subjects, row),
        "relation": _repeated(extractor.relations, relation),
        "object": _repeated(objects, row),
        "rank": np.searchsorted(-scores[row, relation], -scores[row, relation]) + 1,
        "score": scores[row, relation].astype(float),
    }
    with _replacing_parquet(out) as draft:
        pq.write_table(pa.table(facts), draft, store_schema=False)
    return len(row)


def _replacing_parquet(out: Path) -> AbstractContextManager[Path]:
    if out.suffix != ".parquet":
        raise InputError(f"{out} would hold Parquet. End its name in .parquet.")
    return replacing(out)


def _distinct_mentions(corpus: Path) -> Iterator[Mention]:
    """A pair with two labels has two lines in the corpus, but its sentence is evidence only once."""
    seen = set()
    for mention in read_corpus(corpus):
        key = hash((mention.sentence, mention.document, mention.head, mention.tail))
        if key not in seen:
            seen.add(key)
            yield mention
    if not seen:
        raise InputError(f"{corpus} holds no mention. Give a corpus such as `efire align` writes.")


def _mention_rows(batch: Sequence[Mention], extractor: Extractor, first_id: int) -> pa.Table:
    scores = extractor.distributions(batch)
    row, relation = np.nonzero(scores >= MIN_SCORE)
    columns = [
        _numbers(row + first_id),
        _repeated([mention.head.entity for mention in batch], row),
        _repeated([mention.tail.entity for mention in batch], row),
        _repeated(extractor.relations, relation),
        _numbers(scores[row, relation].astype(float).round(6)),
        _repeated([mention.document or "" for mention in batch], row),
        _repeated([mention.sentence for mention in batch], row),
    ]
    return pa.Table.from_arrays(columns, schema=MENTIONS)


def _repeated(values: Sequence[str], rows: NDArray[np.intp]) -> pa.Array:
    """The column `values[rows]`, holding each text once."""
    codes: dict[bytes, int] = {}
    coded = np.array([codes.setdefault(value.encode(), len(codes)) for value in values], np.int32)
    buffers = map(pa.py_buffer, (np.cumsum([0, *map(len, codes)], dtype=np.int32), b"".join(codes)))
    return pa.DictionaryArray.from_arrays(_numbers(coded[rows]), pa.StringArray.from_buffers(len(codes), *buffers))


def _numbers(values: NDArray[Any]) -> pa.Array:
    """From buffers, because `pa.array` imports pandas, which takes as long as 8,000 mentions."""
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])
