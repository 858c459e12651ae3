"""Which values in one slot are spellings of one another. In doubt, they are not."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

Form = tuple[str, ...]

AGE = re.compile(r"(?:aged? )?(\d{1,3})(?:[- ](?:years?|yrs?)(?:[- ]old)?)?")
ISO_DATE = re.compile(r"(\d{4})(?:-(\d\d|xx)(?:-(\d\d|xx))?)?")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])}
LEGAL_FORMS = {"inc", "corp", "corporation", "co", "company", "ltd", "llc", "plc", "gmbh", "ag"}
# Words that make another thing of the name after them, as in West Virginia, and words that many names end in.
QUALIFIERS = set(
    """new old north south east west northern southern eastern western central upper lower inner outer great greater
    little equatorial american british french baja saint st san santa fort port lake mount vice deputy assistant former
    ex non not no anti mr mrs ms of and or in at for city county state states island islands republic kingdom
    university college party jr sr ii iii iv""".split()  # noqa: SIM905
)


def forms(value: str) -> list[Form]:
    """The value in a canonical form, then the shorter forms that it may go by."""
    text = "".join(c for c in unicodedata.normalize("NFKD", value.casefold()) if not unicodedata.combining(c))
    # Signs and the marks inside numbers stay, since -5, 1.5 and C++ are not 5, 15 and C.
    words = tuple(re.sub(r"_|[.,](?!\d)", " ", text).split()) or (text,)
    if age := AGE.fullmatch(" ".join(words)):
        return [(age[1],)]
    if date := _date(words):
        return [date[:size] for size in range(len(date), 0, -1)]
    if words[:1] == ("the",) and len(words) > 1:
        words = words[1:]
    if len(words) > 1 and words[-1] in LEGAL_FORMS:
        return [words, words[:-1]]
    personal = 2 <= len(words) <= 4 and QUALIFIERS.isdisjoint(words) and not re.search(r"[\d,()&]", text)
    return list(dict.fromkeys([words, (words[0], words[-1]), words[-1:]])) if personal else [words]


def _date(words: Form) -> Form:
    """(year, month, day), as far as they are given."""
    if iso := ISO_DATE.fullmatch(" ".join(words)):
        year, month, day = (part if part != "xx" else None for part in iso.groups())
        return tuple(str(int(part)) for part in (year, month, month and day) if part)
    months = [MONTH_NUMBERS[word] for word in words if word in MONTH_NUMBERS]
    days = [day[1] for word in words[:-1] if (day := re.fullmatch(r"0?(\d\d?)(?:st|nd|rd|th)?", word))]
    dated = len(months) == 1 and len(days) == len(words) - 2 <= 1 and re.fullmatch(r"\d{4}", words[-1])
    return (words[-1], str(months[0]), *days) if dated else ()


def pools(values: Sequence[str], established: Sequence[bool]) -> list[list[int]]:
    """The positions of the values that spell one thing.

    A short form that fits two things joins neither, and an `established` value is short for nothing.
    """
    own = {forms(value)[0] for value, flag in zip(values, established, strict=True) if flag}
    spelt = [[full, *(form for form in shorter if form not in own)] for full, *shorter in map(forms, values)]
    shortened = {form for each in spelt for form in each[1:]}
    fullest: dict[Form, set[Form]] = defaultdict(set)
    for each in spelt:
        if each[0] not in shortened:
            for form in each:
                fullest[form].add(each[0])
    found = defaultdict(list)
    for position, (form, *_) in enumerate(spelt):
        found[min(fullest[form]) if len(fullest[form]) == 1 else form].append(position)
    return [pool for pool in found.values() if len(pool) > 1]
