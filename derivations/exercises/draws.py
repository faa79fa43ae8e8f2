"""Each student's own numbers. Handouts that are already out depend on this never changing."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

MOST_TRIES = 500

Draws = tuple[tuple[str, Sequence[int | str]], ...]  # each symbol, and what it is drawn from


def tries(draws: Draws, seed: str, exercise: str, student: str) -> Iterator[dict[str, str]]:
    """One set of numbers after another, for as long as the givens refuse them."""
    who = " ".join(student.casefold().partition("@")[0].split())
    for attempt in range(MOST_TRIES):
        yield {name: _pick(pool, seed, exercise, who, name, str(attempt)) for name, pool in draws}


def _pick(pool: Sequence[int | str], *words: str) -> str:
    return str(pool[int.from_bytes(sha256("\n".join(words).encode()).digest()) % len(pool)])
