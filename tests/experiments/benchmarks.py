"""Tiny benchmarks in the forms of the real ones."""

import json


def write_splits(folder, lines):
    folder.mkdir(parents=True)
    for split in ("train", "dev", "test"):
        (folder / f"{split}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


def write_semeval(folder):
    labels = {"causes": "Cause-Effect(e1,e2)", "follows": "Cause-Effect(e2,e1)", "and": "Other"}
    lines = [
        {"token": [f"a{number}", word, f"b{number}"], "h": {"pos": [0, 1]}, "t": {"pos": [2, 3]}, "relation": label}
        for number in range(6)
        for word, label in labels.items()
    ]
    return write_splits(folder / "text" / "semeval2010", lines).parents[1]
