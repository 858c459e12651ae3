"""Princeton's WordNet, read from its own database files: a word's classes, from its senses up to the most general."""

import os
from functools import cache
from pathlib import Path

from efire.errors import InputError

PARTS = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb"}
# WNSEARCHDIR is WordNet's own variable, and this is where Debian's and Ubuntu's package puts the files.
VARIABLE, USUAL_FOLDER = "WNSEARCHDIR", "/usr/share/wordnet"
REMEDY = f"Install it (apt install wordnet-base), or set {VARIABLE} to the folder that holds WordNet 3's data.noun."


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._data = {part: (folder / f"data.{part}").read_bytes() for part in set(PARTS.values())}
        self._index = {
            part: dict(line.split(" ", 1) for line in (folder / f"index.{part}").read_text("utf-8").splitlines())
            for part in self._data
        }
        self._classes: dict[tuple[str, int], tuple[str, ...]] = {}

    def senses(self, lemma: str, pos: str) -> list[tuple[str, ...]]:
        """For each sense, the commonest first: its lexicographer's file, itself, and all its hypernyms."""
        part = PARTS.get(pos, "")
        fields = self._index.get(part, {}).get(lemma.replace(" ", "_"), "").split() if lemma else []
        return [self._sense(part, int(offset)) for offset in fields[-int(fields[1]) :]] if fields else []

    def _sense(self, part: str, offset: int) -> tuple[str, ...]:
        if (part, offset) not in self._classes:
            data = self._data[part]
            fields = data[offset : data.index(b"|", offset)].decode().split()
            # Set before the hypernyms are read, because a few verbs are their own hypernym's hypernym.
            self._classes[part, offset] = own = (f"file{fields[1]}", f"{fields[4]}.{fields[2]}{offset}")
            parents = [int(fields[at + 1]) for at, field in enumerate(fields) if field in ("@", "@i")]
            above = (name for parent in parents for name in self._sense(part, parent)[1:])
            self._classes[part, offset] = tuple(dict.fromkeys((*own, *above)))
        return self._classes[part, offset]


def is_installed() -> bool:
    return (_folder() / "data.noun").is_file()


def open_wordnet() -> WordNet:
    try:
        return _opened(_folder())
    except OSError as error:
        raise InputError(f"WordNet cannot be read ({error}). {REMEDY}") from None


def _folder() -> Path:
    return Path(os.environ.get(VARIABLE) or USUAL_FOLDER)


_opened = cache(WordNet)
