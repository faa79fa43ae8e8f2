"""The forms that a relation takes when its names are replaced by what they stand for."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from symbolic.checking.documents.definitions import Definition, head, names, rewritten
from symbolic.terms.binding import anonymous
from symbolic.terms.nodes import Apply, Bind, Index, Rel, Sym, Term

MOST_FORMS = 24
MOST_MEANINGS = 4  # of one name, the nearest first
LONGEST = 12_000  # characters in the key that spells a form

Meanings = Callable[[Term, bool], Iterable[Definition]]  # hears whether one side lacks the name


@dataclass(frozen=True)
class Form:
    claim: Rel
    used: tuple[Definition, ...] = ()
    replaced: frozenset[Term] = frozenset()

    @cached_property
    def names(self) -> tuple[list[Term], list[Term]]:
        left, right = (list(dict.fromkeys(names(side))) for side in self.claim.children)
        return left, right

    @cached_property
    def lopsided(self) -> tuple[set[Term], set[Term]]:
        """The names that only the left side has, and those that only the right has."""
        left, right = ({_identity(name) for name in side} for side in self.names)
        return left - right, right - left

    @property
    def distance(self) -> int:
        """How far it is from having the same names on both sides."""
        return sum(1 if isinstance(x, Sym) else 3 for side in self.lopsided for x in side)

    def applied(self, claim: Rel) -> Rel:
        """Another claim, after the same replacements."""
        for definition in self.used:
            claim = claim.map(partial(rewritten, definition=definition))
        return claim

    def steps(self, meanings: Meanings) -> Iterator[Form]:
        shared = self.claim.left.free & self.claim.right.free
        lopsided = (self.lopsided[0] | self.lopsided[1]) - set(map(Sym, shared))
        found = dict.fromkeys(self.names[0] + self.names[1])
        for name in sorted(found, key=lambda name: _identity(name) not in lopsided):
            fitting = (
                definition
                for definition in meanings(name, _identity(name) in lopsided)
                if definition.at(name) is not None
                and self.replaced.isdisjoint(names(definition.value))
                and not _is_bound(definition.value, self.claim)
                and self.used.count(definition) < 2
            )
            for definition, _ in zip(fitting, range(MOST_MEANINGS), strict=False):
                claim = self.claim.map(partial(rewritten, definition=definition))
                if len(claim.key) < LONGEST:
                    yield Form(claim, (*self.used, definition), self.replaced | {definition.name})


def _identity(name: Term) -> Term:
    """x_i and x_n are the same data, but f(x) and f(y) are different values."""
    if isinstance(name, Index):
        return Sym(head(name))
    return anonymous(name) if isinstance(name, Apply) else name


def _is_bound(value: Term, claim: Rel) -> bool:
    """As in "the term k = j", which does not say what j is."""
    return any(isinstance(part, Bind) and part.variable == value for part in claim.walk())


def forms(claim: Rel, meanings: Meanings) -> Iterator[Form]:
    """The relation as it is written, and then those whose sides are the most alike."""
    seen = {claim}
    waiting = [(0, 0, Form(claim))]
    for _ in range(MOST_FORMS):
        if not waiting:
            return
        yield (form := heapq.heappop(waiting)[-1])
        for step in form.steps(meanings):
            if step.claim not in seen:
                seen.add(step.claim)
                heapq.heappush(waiting, (2 * step.distance + len(step.used), len(seen), step))
