"""The optional packages, and how to install each."""

import sys
from importlib.util import find_spec

from efire.errors import EfireError

# The extra that brings each module.
EXTRAS = {
    "spacy": "text",
    "en_core_web_sm": "text",
    "faker": "text",
    "pypdf": "text",
    "trafilatura": "text",
    "markdown_it": "text",
    "torch": "neural",
    "transformers": "neural",
}


def missing(*modules: str) -> list[str]:
    return [name for name in modules if not (sys.modules[name] if name in sys.modules else find_spec(name))]


def install_command(modules: list[str]) -> str:
    extras = ",".join(sorted({EXTRAS[name] for name in modules}))
    return f"pip install '.[{extras}]'" + " && python -m spacy download en_core_web_sm" * bool(
        {"spacy", "en_core_web_sm"} & set(modules)
    )


def require(purpose: str, *modules: str) -> None:
    if absent := missing(*modules):
        raise EfireError(f"{purpose} needs {' and '.join(absent)}. In efire's checkout, run: {install_command(absent)}")
