"""The mistakes that an exercise can hold, beyond a field of the wrong type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.exercises import pages
from derivations.exercises.keys import ARGUMENTS, field
from symbolic import checking
from symbolic.present.example import read_value
from symbolic.syntax import is_statement, plain, symbol_name
from symbolic.terms.nodes import And
from symbolic.terms.outcomes import BadInput, Status

if TYPE_CHECKING:
    from derivations.exercises.exercise import Exercise


def check_fields(e: Exercise) -> None:
    """Fields that are missing, or that would be ignored."""
    faults = {
        "give the key as exactly one of `answer`, `result` and `density`.": (
            sum(map(bool, [e.answer, e.result, e.density])) != 1
        ),
        "`density` and `ask` go together.": bool(e.density) != bool(e.ask),
        "`order`, `function`, `parameter` and `prior` go with `ask`.": (
            not e.ask and any(getattr(e, name) for name in ARGUMENTS)
        ),
        "`variable` goes with `density` or `up_to`.": e.variable and not (e.density or e.up_to),
        "`steps` go with `answer`: a derived key brings its own.": e.steps and not e.answer,
        "`digits` and `up_to` exclude each other.": e.digits and e.up_to,
        "`points` must be more than 0.": not e.points,
        "a `wrong` answer must earn less than the exercise's `points`.": (
            any(known.points >= e.points for known in e.wrong)
        ),
        "a symbol is in both `values` and `draw`.": dict(e.values).keys() & dict(e.draw).keys(),
    }
    for message, found in faults.items():
        if found:
            raise BadInput(message)


def check_mathematics(e: Exercise) -> None:
    general = e.general
    with field("given"):
        general_judge = checking.Key(general.term, general.givens, scope=general.scope)
    in_play = And((general.term, *general.givens, *general.wrong)).free
    for name, table in (("values", e.values), ("draw", e.draw)):
        with field(name):
            if strangers := [symbol for symbol, _ in table if symbol_name(symbol) not in in_play]:
                raise BadInput(f"{strangers[0]} is in neither the key nor the givens.")
    for symbol, pool in e.draw:
        with field("draw"):
            for choice in pool if isinstance(pool, tuple) else ():
                read_value(symbol, choice)
    key, judge = e.marker.key, e.marker.judge
    if e.digits and key.term.free:
        raise BadInput(f"`digits` needs a key that is a number, and this is {plain(key.term)}.")
    if not is_statement(key.term) and not (itself := judge.judge(key.term)).correct:
        raise BadInput(f"the key {plain(key.term)} cannot be checked. {itself.detail}")
    # One student's numbers may make a wrong formula right by chance.
    for wrong in general.wrong if e.draw else key.wrong:
        if (general_judge if e.draw else judge).judge(wrong).correct:
            raise BadInput(f"the `wrong` answer {plain(wrong)} equals the key.")
    for chain in pages.steps(e):
        for number, line in enumerate(chain.lines, 1):
            if line.status == Status.REFUTED:
                raise BadInput(f"`steps`: step {number} does not equal {plain(line.term)}.")
