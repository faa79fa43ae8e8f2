"""What a document states: definitions, constraints and ranges, each with its place."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from symbolic.checking.documents.definitions import Definition, head, is_name, named, names, solved
from symbolic.checking.documents.passages import Passage
from symbolic.checking.documents.ranges import Stated
from symbolic.checking.documents.reading import read_given
from symbolic.checking.documents.statements import Statement, read_section
from symbolic.checking.documents.tokens import spell
from symbolic.numeric.comparing import is_estimated
from symbolic.syntax import Scope, Unreadable, is_statement, read
from symbolic.terms import nodes
from symbolic.terms.nodes import INTEGERS, And, Bind, Index, Rel, Sym, Term, Tuple
from symbolic.terms.outcomes import BadInput

ORDERS = ("<", "<=", ">", ">=", "!=")
NEARBY = 40  # facts about one symbol, on either side of a statement, that are looked at

MOST_FAR = 4
_BINARY = re.compile(r"binary|bernoulli|indicator|one hot|of k\b|dummy|boolean|zero or one")

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Fact:
    """A constraint or a range."""

    term: Term
    origin: Statement


class _Filed(Generic[T]):
    """Things that statements say, by symbol. A look-up costs the same in a book as on a page."""

    def __init__(self) -> None:
        self.entries: dict[str, list[tuple[Statement, T]]] = defaultdict(list)

    def add(self, keys: Iterable[str], origin: Statement, item: T) -> None:
        for key in keys:
            self.entries[key].append((origin, item))

    def near(self, keys: Iterable[str], here: Statement) -> list[T]:
        """This section first. In it, the latest before `here`, and then the first after it."""
        found: dict[T, tuple[bool, bool, int]] = {}
        for key in sorted(keys):
            entries = self.entries.get(key, [])
            middle = bisect_left(entries, here.order, key=lambda entry: entry[0].order)
            for origin, item in entries[max(0, middle - NEARBY) : middle + NEARBY]:
                is_far = origin.section != here.section
                if origin is not here:
                    is_later = origin.order > here.order and not here.is_glossed_by(origin)
                    found[item] = is_far, is_later, abs(origin.order - here.order)
        return sorted(found, key=found.__getitem__)


class Context:
    def __init__(self, passages: Sequence[Passage], givens: Iterable[str] = ()) -> None:
        self.displays: dict[int, list[Statement]] = defaultdict(list)  # by passage
        self.scopes: dict[int, Scope] = {}
        self.givens: dict[int, tuple[Term, ...]] = {}
        self.identities: dict[Fact, bool] = {}  # constraints that have been looked at
        self._binary: set[int] = set()
        self.definitions = _Filed[Definition]()
        self.constraints = _Filed[Fact]()
        self.assumptions = _Filed[Fact]()  # equations in running text
        self.ranges = _Filed[Fact]()
        self.constants = _Filed[Fact]()  # π or e as the name of something else
        self.laws = _Filed[Fact]()
        self._count = 0
        standing = [_Given(text) for text in givens]
        first = next((p.section for p in passages if p.kind == "display"), 0)
        for section, group in groupby(enumerate(passages), key=lambda pair: pair[1].section):
            numbered = list(group)
            local = [_Given.of(p) for _, p in numbered if p.kind == "given"]
            if section < first:  # before the first heading of a document, it is meant throughout
                standing, local = standing + local, []
            self._add_section(section, numbered)
            scope = self.scopes[section]
            self.givens[section] = tuple(given.read(scope) for given in standing + local)

    def stated(self, claim: Term, here: Statement) -> Stated:
        firm = _related(self.givens[here.section], claim.free)
        soft: list[Term] = []
        far: list[Term] = []
        taken = {name for given in firm for name in given.free}
        origins: dict[str, Statement] = {}
        for fact in self.ranges.near(claim.free, here):
            subjects, origin = _subjects(fact.term), fact.origin
            if subjects & taken or origin is here:
                continue
            is_nearest = all(origins.setdefault(name, origin) is origin for name in subjects)
            if not is_nearest or origin.section != here.section:
                is_near = abs(origin.section - here.section) <= 1 and len(far) < MOST_FAR
                far += [for_every_index(fact.term)] * is_near
            else:
                (firm if here.assumes(origin) else soft).append(for_every_index(fact.term))
        return Stated(tuple(firm), tuple(soft), tuple(far), here.section in self._binary)

    def _add_section(self, section: int, numbered: list[tuple[int, Passage]]) -> None:
        statements, scope = read_section(numbered, self._count)
        self._count += len(statements)
        for statement in statements:
            if statement.is_displayed:
                self.displays[statement.display].append(statement)
            if not statement.passage.skipped:
                self._file_equations(statement)
                self._file_ranges(statement, scope)
        self.scopes[section] = scope
        if any(_BINARY.search(passage.lead) for _, passage in numbered):
            self._binary.add(section)

    def _file_equations(self, statement: Statement) -> None:
        is_doubtful = any(member.is_guess for member in statement.members)
        for run in statement.runs():
            if len(run) > 1 and isinstance(run[0], nodes.Const):
                self.constants.add([head(run[0])], statement, Fact(Rel("=", *run[:2]), statement))
            if len(run) == 2 and not statement.is_displayed:
                equation = Rel("=", *run)
                if (
                    "Apply(" not in equation.key
                    and "'vector'" not in equation.key
                    and not is_estimated(equation)
                ):
                    self.assumptions.add(equation.free, statement, Fact(equation, statement))
            for side in run:
                # The last member of a calculation is the simplest, and the first the surest.
                for other in [*run[-1:], *run[:-1]][:7]:
                    is_backwards = (
                        is_name(other) and not is_name(side) and side is not run[0]
                    )  # E[x] = 1/b does not define b
                    if other is not side and not is_backwards and (pair := solved(side, other)):
                        name, value = pair
                        if name not in names(value) and not value.key.startswith("Bind('vector"):
                            definition = Definition(name, value, statement, is_doubtful)
                            self.definitions.add([head(name)], statement, definition)
            for left, right in dict.fromkeys(zip(run[:1] + run[-2:-1], run[-1:] * 2, strict=False)):
                equation = Rel("=", left, right)
                if left != right and not (named(left) or named(right)) and equation.free:
                    self.constraints.add(equation.free, statement, Fact(equation, statement))

    def _file_ranges(self, statement: Statement, scope: Scope) -> None:
        relations = {sign.relation for sign in statement.chain.signs}
        is_list = "," in statement.members[-1].text and not any(
            m.term and not isinstance(m.term, Tuple) for m in statement.members[-1:]
        )
        if not (relations <= {*ORDERS, "in", "sim"} or relations == {"="} and is_list):
            return
        signs = ["", *(sign.token.text for sign in statement.chain.signs)]
        text = " ".join(f"{s} {m.text}" for s, m in zip(signs, statement.members, strict=True))
        with suppress(Unreadable):
            term = read(text + r"\,", scope)
            for part in term.parts if isinstance(term, And) else (term,):
                if isinstance(part, Rel) and part.op == "sim":
                    self.laws.add([head(part.left)], statement, Fact(part, statement))
                elif subjects := _subjects(part):
                    self.ranges.add(subjects, statement, Fact(part, statement))


def _related(givens: Sequence[Term], symbols: frozenset[str]) -> list[Term]:
    """The givens that bear on some symbols, directly or through one another."""
    while True:
        found = [given for given in givens if not given.free.isdisjoint(symbols)]
        if (more := symbols.union(*(given.free for given in found))) == symbols:
            return found
        symbols = more


def _subjects(claim: Term) -> set[str]:
    """The symbols whose range a statement gives."""
    if not is_statement(claim) or "Apply(" in claim.key or is_estimated(claim):
        return set()
    if isinstance(claim, Rel) and claim.op == "=":
        return set()
    sides = claim.children[: 1 if isinstance(claim, nodes.Member) else 2]
    bare = (s.base if isinstance(s, nodes.Pow) else s for s in sides)
    bare = (s.args[0] if isinstance(s, nodes.Call) and s.name == "abs" else s for s in bare)
    return {head(side) for side in bare if isinstance(side, Sym | Index)}


def for_every_index(claim: Term) -> Term:
    """alpha_k > 0 speaks of every k."""
    indexed = (part for part in claim.walk() if isinstance(part, Index))
    letters = {k for part in indexed for k in part.indices if isinstance(k, Sym)}
    ends = {k for part in claim.walk() if isinstance(part, nodes.Range) for k in part.children}
    free = [k for k in letters - ends if k.name in claim.free and k.name in "ijkln"]
    return Bind("all", free[0], INTEGERS, claim) if len(free) == 1 else claim


@dataclass(frozen=True)
class _Given:
    text: str
    where: str = ""

    @staticmethod
    def of(passage: Passage) -> _Given:
        return _Given(spell(passage.tokens), f"{passage.tokens[0].place}: ")

    def read(self, scope: Scope) -> Term:
        try:
            return read_given(self.text, Scope(vectors=scope.vectors))
        except BadInput as error:
            raise BadInput(f"{self.where}{error}") from None
