"""Which files hold a user's documents."""

import glob
import logging
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from efire.engine.own_files import is_own, is_registered
from efire.engine.source import Source, file_digest, suffix_of
from efire.errors import InputError
from efire.text.documents import RECORDS
from efire.text.formats import READERS

log = logging.getLogger("efire")

SUFFIXES = (".txt", ".text", *READERS, *RECORDS)
ASIDE = re.compile(r"(readme|licen[cs]e)(\.\w+)?|.*(~|\.(tmp|temp|part|partial|crdownload|bak))", re.I)


def text_files(given: Sequence[Path], others: Collection[Path] = ()) -> list[Source]:
    """Each is named by its path in its folder. `others` are the run's other inputs, which may lie among the text."""
    passed_over, found = {path.resolve() for path in others}, dict[str, Source]()
    for root in given:
        paths = [path for path in _files(root) if path.resolve() not in passed_over and not is_registered(path)]
        if not paths:
            raise InputError(f"{root} holds no text, efire's own files and the other inputs aside. Check the path.")
        for path in paths:
            name = path.relative_to(root) if root.is_dir() and len(given) == 1 else path
            source = Source(name.as_posix(), file_digest(path), path.absolute())
            if (first := found.setdefault(source.digest, source)).path != source.path:
                log.warning("%s has the same content as %s, and is read once.", source.name, first.name)
    return list(found.values())


def _files(root: Path) -> list[Path]:
    if root.is_file():
        return [root]
    matches = root.rglob("*") if root.is_dir() else map(Path, glob.glob(str(root), recursive=True))  # noqa: PTH207
    paths = sorted(path for path in matches if path.is_file() and not _is_hidden(path, root))
    aside = {
        path for path in paths if ASIDE.fullmatch(path.name) or (root.is_dir() and suffix_of(path) not in SUFFIXES)
    }
    if unread := sorted(path.name for path in aside if suffix_of(path) not in (".yaml", ".yml")):
        log.warning("Left out of %s, as not text, Markdown, HTML, PDF or JSON Lines: %.300s.", root, ", ".join(unread))
    return [path for path in paths if path not in aside]


def _is_hidden(path: Path, root: Path) -> bool:
    below = path.relative_to(root).parts if root.is_dir() else [path.name]
    return any(part.startswith((".", "~$")) for part in below) or is_own(path, root)
