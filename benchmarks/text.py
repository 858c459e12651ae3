"""Time align, train and extract as whole processes: `python -m benchmarks.text CORPUS KB [--model M] [--copies N]`.

CORPUS holds train.jsonl and test.jsonl, as tokens. Their sentences, as plain text, are what align reads.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import time_once
from efire.text.corpus import corpus_file, read_lines


def write_inputs(corpus: Path, copies: int, work: Path) -> dict[str, int]:
    """Each copy has entities of its own. Returns the number of lines of each file."""
    counts, sentences = {"train": 0, "test": 0}, {}
    for split in ("train", "test"):
        with (work / f"{split}.jsonl").open("w") as file:
            for copy in range(copies):
                for _, text in read_lines(corpus_file(corpus, split)):
                    line = json.loads(text)
                    sentences[" ".join(line["token"])] = None
                    counts[split] += 1
                    ends = {end: line[end] | {"id": f"{line[end]['id']}{copy or ''}"} for end in "ht"}
                    file.write(json.dumps(line | ends) + "\n")
    (work / "text.txt").write_text(copies * "".join(f"{sentence}\n\n" for sentence in sentences), "utf-8")
    return counts | {"text": copies * len(sentences)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--model", default="maxent")
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        counts = write_inputs(options.corpus, options.copies, work)
        commands = {
            "text": ["align", work / "text.txt", "--kb", options.kb, "--out", work / "aligned"],
            "train": ["train", work, "--model", options.model, "--out", work / "model"],
            "test": ["extract", work, "--model", work / "model", "--out", work / "mentions.parquet"],
        }
        for name, command in commands.items():
            before = sum(os.times()[2:4])
            timing = time_once([sys.executable, "-m", "efire", *command], 3600, {})
            if timing.status:
                sys.exit(timing.printed)
            print(
                f"{command[0]}: {counts[name]:,} lines in {timing.seconds:.2f} s ({counts[name] / timing.seconds:,.0f} "
                f"a second), {sum(os.times()[2:4]) - before:.2f} s of CPU, {timing.megabytes:,.0f} MB"
            )


if __name__ == "__main__":
    main()
