"""What a document states: definitions, constraints and ranges, each with its place."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from symbolic.checking.documents.definitions import Definition, head, named, names, solved
from symbolic.checking.documents.displays import Chain, chains
from symbolic.checking.documents.passages import Passage
from symbolic.checking.documents.reading import Member, Reader, read_given
from symbolic.checking.documents.tokens import Place, spell
from symbolic.numeric.comparing import is_estimated
from symbolic.syntax import Scope, Unreadable, is_statement, read
from symbolic.terms import nodes
from symbolic.terms.nodes import INTEGERS, And, Bind, Index, Rel, Sym, Term, Tuple
from symbolic.terms.outcomes import BadInput

EQUALS = ("=", ":=", "!")
ORDERS = ("<", "<=", ">", ">=", "!=")
NEARBY = 40  # facts about one symbol, on either side of a statement, that are looked at

_WORDS = re.compile(r"\\(?:text\w*|mbox)\{([^{}]*)\}")

T = TypeVar("T")


@dataclass(eq=False)
class Statement:
    """A chain as it was read. `order` counts through the document, and `display` its passages."""

    chain: Chain
    members: list[Member]
    passage: Passage
    order: int
    display: int
    previous_display: Statement | None = None  # in its section
    remarks: str = ""  # the words inside its display
    sequel: str = ""  # the sentence after its display

    @property
    def place(self) -> Place:
        return self.chain.signs[0].token.place

    @property
    def section(self) -> int:
        return self.passage.section

    @property
    def is_displayed(self) -> bool:
        return self.passage.kind == "display"

    @property
    def lead(self) -> str:
        """The sentence that leads up to it."""
        sentence = re.split(r"\. (?=.)", self.passage.lead)[-1]
        return f"{sentence} {self.chain.lead}".strip()

    def runs(self) -> Iterator[list[Term]]:
        """The terms that equals signs join."""
        run: list[Term] = []
        for member, sign in zip(self.members, [*self.chain.signs, None], strict=True):
            run += [member.term] if member.term and not isinstance(member.term, Tuple) else []
            if sign is None or sign.relation not in EQUALS:
                yield run
                run = []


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
                    is_later = origin.order > here.order and not is_gloss(origin, here)
                    found[item] = is_far, is_later, abs(origin.order - here.order)
        return sorted(found, key=found.__getitem__)


def is_gloss(later: Statement, here: Statement) -> bool:
    """Whether a later statement explains a symbol of this one, as after "where"."""
    if later.display == here.display:
        return later.chain.aside
    is_next = later.display <= here.display + 6 and later.section == here.section
    return is_next and bool(re.match(r"\W*(where|with|for|here|in which|if)\b", later.passage.lead))


class Context:
    def __init__(self, passages: Sequence[Passage], givens: Iterable[str] = ()) -> None:
        self.sections: dict[int, list[Statement]] = {}
        self.scopes: dict[int, Scope] = {}
        self.givens: dict[int, tuple[Term, ...]] = {}
        self.words: dict[int, str] = {}
        self.definitions = _Filed[Definition]()
        self.constraints = _Filed[Fact]()
        self.ranges = _Filed[Fact]()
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

    def stated(self, claim: Term, here: Statement) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """The ranges that are stated for this display, and the nearest others in its section."""
        firm, soft = _related(self.givens[here.section], claim.free), []
        taken = {name for given in firm for name in given.free}
        origins: dict[str, Statement] = {}
        for fact in self.ranges.near(claim.free, here):
            subjects, origin = _subjects(fact.term), fact.origin
            if origin.section != here.section or subjects & taken:
                continue
            if any(origins.setdefault(name, origin) is not origin for name in subjects):
                continue
            is_beside = origin.display == here.display and origin.chain.aside
            is_firm = is_beside or (not origin.is_displayed and _is_adjacent(origin, here))
            (firm if is_firm else soft).append(for_every_index(fact.term))
        return tuple(firm), tuple(soft)

    def _add_section(self, section: int, numbered: list[tuple[int, Passage]]) -> None:
        cut = [
            (n, p, chain) for n, p in numbered if p.kind != "given" for chain in chains(p.tokens)
        ]
        words = " ".join(p.lead for _, p in numbered)
        members = [member for _, _, chain in cut for member in chain.members]
        reader = Reader(members, bool(re.search(r"matri[xc]", words)))
        statements: list[Statement] = []
        sequels = {n - 1: passage.lead.split(" . ")[0] for n, passage in numbered}
        last: Statement | None = None
        for display, passage, chain in cut:
            self._count += 1
            read_ = reader.chain(chain.members)
            is_sequel = statements and passage.kind == "display" and not chain.members[0]
            if is_sequel and (before := statements[-1]).is_displayed and not passage.lead:
                read_[0] = before.members[-1]
            statement = Statement(chain, read_, passage, self._count, display, last)
            statement.remarks = " ".join(_WORDS.findall(spell(passage.tokens))).lower()
            statement.sequel = sequels.get(display, "")
            statements.append(statement)
            if statement.is_displayed and chain.signs[0].relation in EQUALS and not chain.aside:
                last = statement
            if not passage.skipped:
                self._file_equations(statement)
                self._file_ranges(statement, reader.scope)
        self.sections[section], self.scopes[section] = statements, reader.scope
        self.words[section] = words

    def _file_equations(self, statement: Statement) -> None:
        for run in statement.runs():
            for side in run:
                # The last member of a calculation is the simplest, and the first the surest.
                for other in [*run[-1:], *run[:-1]][:7]:
                    if other is not side and (pair := solved(side, other)):
                        name, value = pair
                        if name not in names(value):
                            definition = Definition(name, value, statement)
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


def _is_adjacent(inline: Statement, here: Statement) -> bool:
    """Whether an inline formula is in the sentence that leads up to a display, or its gloss."""
    return 0 < here.display - inline.display <= here.lead.count("$") or (
        inline.order > here.order and is_gloss(inline, here)
    )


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
