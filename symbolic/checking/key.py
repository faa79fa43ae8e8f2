"""An expected answer with its givens, prepared once and used on any number of answers."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from symbolic.checking.answer import allowing_constants, read_answer
from symbolic.checking.comparison import Comparison
from symbolic.checking.deciding import SECONDS
from symbolic.checking.question import Formula, listed, read_question, require_probabilities
from symbolic.checking.rounding import is_rounded
from symbolic.checking.verdict import Verdict, unreadable
from symbolic.numeric import NoValue, evaluate, points
from symbolic.syntax import Scope, symbol_name
from symbolic.terms.nodes import Bind, Range, Term, Tuple
from symbolic.terms.outcomes import BadInput

RELATIONS = {None: "=", "factor": "propto", "constant": "plus_constant"}


class Key:
    """`up_to` is "factor" or "constant": the answer may then differ by one, as a function of
    `variables`. With `digits`, a decimal that is right to so many significant digits is accepted.
    """

    def __init__(
        self,
        expected: Formula,
        given: Formula | Iterable[Formula] = (),
        up_to: str | None = None,
        variables: str | Iterable[str] = (),
        digits: int | None = None,
        scope: Scope | None = None,
    ) -> None:
        if up_to not in RELATIONS:
            raise BadInput(f'up_to is "factor" or "constant", not {up_to!r}.')
        if digits is not None and not 1 <= digits <= 100:
            raise BadInput(f"digits is a number from 1 to 100, not {digits!r}.")
        self.givens, found = read_question(listed(given), expected)
        self.label, self.term, conditions = read_answer(expected, scope or found)
        self.givens += conditions
        require_probabilities(self.term)
        self.scope = (scope or found).including(self.term, *conditions)
        self.relation, self.digits = RELATIONS[up_to], digits
        if isinstance(expected, str) and up_to is None and self.label and _is_proportion(expected):
            self.relation = "propto"
        if self.relation != "=":
            self.scope = allowing_constants(self.scope)
        self.variables = tuple(map(symbol_name, listed(variables)))
        if missing := [name for name in self.variables if name not in self.term.free]:
            raise BadInput(f"The variable {missing[0]} is not in the expected answer.")

    def read(self, answer: Formula) -> Term:
        """The answer without its label. Raises `BadInput` if it is no formula."""
        return read_answer(answer, self.scope).term

    def judge(self, answer: Formula, seconds: float = SECONDS) -> Verdict:
        try:
            label, term, conditions = read_answer(answer, self.scope)
        except BadInput as error:
            return unreadable(error)
        if self._has_decimal_comma(answer):
            return unreadable(BadInput("This comma is ambiguous. Write a decimal with a point."))
        comparison = Comparison(self, label, seconds)
        verdict = comparison.of(self.term, _in_order(self.label, label, term))
        return replace(comparison.qualified(verdict, term, conditions), term=term)

    def _has_decimal_comma(self, answer: Formula) -> bool:
        is_single = isinstance(answer, str) and not isinstance(self.term, Tuple)
        return is_single and bool(re.fullmatch(r"-?\d+,\d+", answer.strip()))

    def is_rounded(self, answer: Term) -> bool:
        """Whether a wrong answer is the key's value, rounded to two digits or more."""
        return bool(is_rounded(self.term, answer, digits=2))

    def restates(self, answer: Term) -> bool:
        """Whether the answer leaves more sums, integrals or the like to be done than the key."""
        return any(_count(answer, op) > 0 == _count(self.term, op) for op in _OPERATIONS)

    @cached_property
    def _points(self) -> list[dict]:
        return list(islice(points(self.givens, [self.term]), 5))

    def fingerprint(self, answer: Term) -> tuple[str, ...] | None:
        """Its values at a few points, which equal answers share. None if it has none there."""
        with suppress(BadInput):
            items = answer.items if isinstance(answer, Tuple) else (answer,)
            found = tuple(_value(item, point) for point in self._points for item in items)
            return found if any(found) else None
        return None


_OPERATIONS = ("sum", "product", "integral", "expectation", "derivative", "limit")


def _count(term: Term, op: str) -> int:
    """Sums and products over data cannot be worked out, so they do not count."""
    return sum(
        isinstance(part, Bind)
        and part.op == op
        and not (isinstance(part.domain, Range) and "Index(" in part.body.key)
        for part in term.walk()
    )


def _value(term: Term, point: dict) -> str:
    try:
        return f"{float(evaluate(term, point, 16, seconds=0.2)):.11g}"
    except NoValue:
        return ""


def _is_proportion(text: str) -> bool:
    return "∝" in text or r"\propto" in text


def _in_order(wanted: Term | None, label: Term | None, answer: Term) -> Term:
    """Several values with the key's own labels may come in any order."""
    match wanted, label, answer:
        case Tuple(ours), Tuple(theirs), Tuple(items) if sorted(ours) == sorted(theirs):
            if len(items) == len(set(theirs)):
                return Tuple(tuple(items[theirs.index(name)] for name in ours))
    return answer


@lru_cache(maxsize=64)
def _prepared(expected: str, given: tuple[str, ...], *options: Formula) -> Key:
    return Key(expected, given, *options)


def check(
    expected: Formula,
    answer: Formula,
    given: Formula | Iterable[Formula] = (),
    *,
    up_to: str | None = None,
    variables: str | Iterable[str] = (),
    digits: int | None = None,
    seconds: float = SECONDS,
) -> Verdict:
    """Whether the answer equals the expected one wherever the givens hold. See `Key` for options.

    A bad answer gets a verdict. A bad key or given raises `BadInput`.
    """
    given = listed(given)
    prepare = _prepared if all(isinstance(x, str) for x in (expected, *given)) else Key
    return prepare(expected, given, up_to, listed(variables), digits).judge(answer, seconds)
