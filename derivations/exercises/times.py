"""The times of attempts, read just well enough to put them in order."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from derivations.exercises.columns import letters

# How the months begin in English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    *("jan|ene|gen", "fe[bv]", "ma+r", "a[bpv]r", "ma[yig]|mei", "jui?n|giu"),
    *("jui?l|lug", "aug|aou|ago", "se[pt]", "o[ckut]t", "nov", "d[ei][cz]"),
)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?\s*([ap](?=\.?\s?m\b))?", re.IGNORECASE)
_EPOCH = datetime(1899, 12, 30)  # from which a spreadsheet counts days


def readings(times: list[str]) -> list[list[datetime]]:
    """Each way to read all the times alike: 01/02/2026 has two."""
    with suppress(ValueError):
        moments = [datetime.fromisoformat(time.removesuffix(" UTC")) for time in times]
        return [[m.replace(tzinfo=None) - (m.utcoffset() or timedelta()) for m in moments]]
    with suppress(ValueError, OverflowError):
        return [[_EPOCH + timedelta(float(time)) for time in times]]
    found = []
    for order in ("dmy", "mdy"):
        with suppress(ValueError, OverflowError):
            found.append([_moment(time, order) for time in times])
    return found


def _moment(time: str, order: str) -> datetime:
    clock = _CLOCK.search(time)
    day = time[: clock.start()] if clock else time
    numbers = re.findall(r"\d+", day)
    if len(numbers) == 2:
        numbers, order = [*numbers, _month(day)], "dym"
    elif numbers and len(numbers[0]) == 4:
        order = "ymd"
    date = dict(zip(order, map(int, numbers), strict=True))
    hour, minute, second, half = clock.groups("") if clock else ("",) * 4
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour or 0)
    return datetime(date["y"], date["m"], date["d"], hours, int(minute or 0), int(second or 0))


def _month(day: str) -> str:
    """The last word that is a month, since a weekday such as mardi may come before it."""
    for word in reversed(re.findall(r"[^\W\d]+", day)):
        for number, opening in enumerate(_MONTHS, 1):
            if re.match(opening, letters(word)):
                return str(number)
    raise ValueError(day)
