"""Whether "he" or "she" is usual for a first name, by Faker's lists of common names."""

from functools import cache
from importlib import import_module

from efire.text.packages import require

LOCALES = ("en_US", "en_GB", "en_IN", "de_DE", "es_ES", "fr_FR", "it_IT", "nl_NL", "pl_PL", "pt_BR", "sv_SE")


def usual_gender(name: str) -> str:
    """Masc, Fem, or nothing for a name that is unknown or is given to both."""
    first, *rest = name.replace("-", " ").split() or [""]
    genders = [gender for gender, names in _first_names().items() if first in names]
    return genders[0] if rest and len(genders) == 1 else ""


@cache
def _first_names() -> dict[str, set[str]]:
    require("Finding entities", "faker")
    lists = [import_module(f"faker.providers.person.{locale}").Provider for locale in LOCALES]
    return {
        "Masc": {name for each in lists for name in each.first_names_male},
        "Fem": {name for each in lists for name in each.first_names_female},
    }
