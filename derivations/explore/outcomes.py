"""Data as people bring it: a list, an array or a column, of outcomes, labels or measurements."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from derivations.explore.logs import Array
from symbolic.terms.outcomes import BadInput

MOST_LABELS = 10_000
_PAIRS = "1/0 h/t heads/tails head/tail yes/no y/n true/false t/f success/failure"


def column(data: Any) -> list[Any]:
    """The observations as a flat list. A string is a run of tosses, such as "HHT"."""
    if isinstance(data, str):
        letters = [letter for letter in data if letter not in " ,\n"]
        if not set("".join(letters).lower()) <= set("ht01"):
            raise BadInput(
                "A string of tosses holds only H and T, or 1 and 0. Give labels in a list."
            )
        return letters
    if isinstance(data, Mapping | set | frozenset) or not isinstance(data, Iterable):
        raise BadInput(
            f"The data must be a list, an array or a column, not a {type(data).__name__}."
        )
    if getattr(data, "name", None) == "count":  # as pandas names what value_counts returns
        raise BadInput(
            "This column may hold counts. If so, give its .to_dict(), and if not, its .tolist()."
        )
    if len(shape := getattr(data, "shape", (0,))) != 1:
        if shape[1:] != (1,):
            raise BadInput(f"The data must be one column, but their shape is {shape}.")
        data = np.asarray(data)[:, 0]
    return data.tolist() if hasattr(data, "tolist") else list(data)


def cleaned(item: Any) -> Hashable | None:
    """A label without the spaces around it, or None for a missing one."""
    item = item.item() if isinstance(item, np.generic) else item
    if isinstance(item, str):
        return item.strip() or None
    if item is None or (item == item) is not True:  # NaN, and the NA of pandas
        return None
    return int(item) if isinstance(item, float) and item.is_integer() else item


def tally(data: Any) -> tuple[dict[Any, int], int]:
    """How often each label occurs, and how many are missing. A mapping is such counts."""
    try:
        raw = data if isinstance(data, Mapping) else Counter(column(data))
    except TypeError:
        raise BadInput("Each observation must be one outcome or label, not a list.") from None
    counts: Counter[Any] = Counter()
    for item, count in raw.items():
        if not (isinstance(count, Real) and float(count) >= 0 and float(count).is_integer()):
            raise BadInput(f"The count of {item!r} must be a whole number, not {count!r}.")
        counts[cleaned(item)] += int(float(count))
    missing = counts.pop(None, 0)
    if len(counts) > MOST_LABELS:
        raise BadInput(f"The data hold more than {MOST_LABELS:,} different labels.")
    return dict(counts), missing


def sides(labels: Iterable[Any]) -> dict[Any, bool] | None:
    """Which labels mean a success, if all come from one customary pair such as yes and no."""
    words = {x: x.lower() if isinstance(x, str) else {1: "1", 0: "0"}.get(x) for x in labels}
    for success, failure in (pair.split("/") for pair in _PAIRS.split()):
        if set(words.values()) <= {success, failure}:
            return {label: word == success for label, word in words.items()}
    return None


def tosses(data: Any) -> Array:
    """Ones and zeros, in order, with the missing ones left out."""
    items = column(data)
    meaning = sides(labels := tally(items)[0])
    if meaning is None:
        shown = ", ".join(map(repr, list(labels)[:4]))
        raise BadInput(f"Tosses are 1 and 0, H and T, or yes and no. These data hold {shown}.")
    coded = {item: meaning.get(cleaned(item), np.nan) for item in set(items)}
    return measurements(np.array([coded[item] for item in items], float))


def measurements(data: Any) -> Array:
    """Finite numbers, in order, with the missing ones left out."""
    is_flat = type(data) is np.ndarray and data.ndim == 1
    items = data if is_flat else column(data)
    try:
        sample = np.array(items, float)
    except (TypeError, ValueError):
        sample = np.array([_measurement(item, place) for place, item in enumerate(items, 1)])
    if sample.ndim != 1:
        raise BadInput(f"The data must be one column, but their shape is {sample.shape}.")
    if np.isinf(sample).any():
        raise BadInput(f"Observation {np.isinf(sample).argmax() + 1} is infinite.")
    return sample[~np.isnan(sample)]


def _measurement(item: Any, place: int) -> float:
    try:
        return np.nan if cleaned(item) is None else float(item)
    except (TypeError, ValueError):
        raise BadInput(f"Observation {place} is {item!r}, which is not a number.") from None
