"""Run an extractor, and write the mentions that it finds."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from efire.engine.source import Source
from efire.engine.writing import replacing
from efire.errors import InputError
from efire.extractors.base import Extractor, Found, batches, load
from efire.extractors.pairs import BATCH_SIZE, MIN_SCORE, PairClassifier, PairRanker, found_in, place_of
from efire.text.corpus import NA, Mention, read_corpus
from efire.text.documents import Document, holds_pairs
from efire.text.preparation import prepared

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
        "subject_type": TEXT,
        "object_type": TEXT,
    }
)


def extract(corpus: Path | Sequence[Source], model: Path, out: Path) -> int:
    """Write the mentions that a model finds in a file, or in several, as Parquet. Returns their number."""
    extractor = load(model)
    files = [Source(corpus.name, "", corpus)] if isinstance(corpus, Path) else corpus
    if (
        isinstance(extractor, PairClassifier)
        and not extractor.whole_corpus
        and all(holds_pairs(each.file) for each in files)
    ):
        mentions = (mention for each in files for mention in _distinct_mentions(each.file))
        return _write((_scored(batch, extractor) for batch in batches(mentions, BATCH_SIZE)), out)
    documents = (document for each in files for document in extractor.read(each.file, each.name))
    return write_mentions(run_on(extractor, documents), out)


def run_on(extractor: Extractor, documents: Iterable[Document]) -> Iterator[Found]:
    return extractor.extract(prepared(documents, extractor.spacy_model, extractor.parses, extractor.entities))


def write_mentions(found: Iterable[Found], out: Path) -> int:
    return _write(map(_listed, batches(found, BATCH_SIZE)), out)


def rank_pairs(corpus: Path, model: Path, out: Path) -> int:
    """Write an attention model's own ranking of triples, in the columns of facts.parquet. Returns their number."""
    extractor = load(model)
    if not isinstance(extractor, PairRanker):
        raise InputError(
            f"{model} scores sentences, not pairs. Train miml, cnn-att or pcnn-att for a ranking of pairs."
        )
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
        key = hash(place_of(mention))
        if key not in seen:
            seen.add(key)
            yield mention
    if not seen:
        raise InputError(f"{corpus} holds no mention. Give a corpus such as `efire align` writes.")


class _Batch(NamedTuple):
    """Mentions, and for each score its mention and its relation."""

    found: Sequence[Found]
    row: NDArray[np.intp]
    relations: pa.Array
    scores: NDArray[Any]


def _scored(batch: Sequence[Mention], extractor: PairClassifier) -> _Batch:
    """From a matrix, which is several times faster than from each mention's own scores."""
    scores = extractor.distributions(batch)
    row, relation = np.nonzero(scores >= MIN_SCORE)
    found = [found_in(mention, {}) for mention in batch]
    return _Batch(found, row, _repeated(extractor.relations, relation), scores[row, relation])


def _listed(found: Sequence[Found]) -> _Batch:
    row = np.repeat(np.arange(len(found)), [len(each.scores) for each in found])
    relations = _repeated([name for each in found for name in each.scores], np.arange(len(row)))
    return _Batch(found, row, relations, np.array([score for each in found for score in each.scores.values()]))


def _write(parts: Iterable[_Batch], out: Path) -> int:
    count = 0
    with _replacing_parquet(out) as draft, pq.ParquetWriter(draft, MENTIONS, store_schema=False) as writer:
        for found, row, relations, scores in parts:
            subjects, objects, _, *details = zip(*found, strict=True)
            columns = [_numbers(row + count + 1), _repeated(subjects, row), _repeated(objects, row), relations]
            columns.append(_numbers(scores.astype(float).round(6)))
            columns += [_repeated([value or "" for value in values], row) for values in details]
            writer.write_table(pa.Table.from_arrays(columns, schema=MENTIONS))
            count += len(found)
    return count


def _repeated(values: Sequence[str], rows: NDArray[np.intp]) -> pa.Array:
    """The column `values[rows]`, holding each text once."""
    codes: dict[bytes, int] = {}
    coded = np.array([codes.setdefault(value.encode(), len(codes)) for value in values], np.int32)
    buffers = map(pa.py_buffer, (np.cumsum([0, *map(len, codes)], dtype=np.int32), b"".join(codes)))
    return pa.DictionaryArray.from_arrays(_numbers(coded[rows]), pa.StringArray.from_buffers(len(codes), *buffers))


def _numbers(values: NDArray[Any]) -> pa.Array:
    """From buffers, because `pa.array` imports pandas, which takes as long as 8,000 mentions."""
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])
