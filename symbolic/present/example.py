"""A page with values in place of its symbols: a worked example that ends in the number."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

from symbolic.kernel import Facts, Refusal
from symbolic.numeric import complete
from symbolic.present.ending import Numbers, ending
from symbolic.present.instance import MOST_WRITTEN_OUT, Instance
from symbolic.present.layout import displayed, leading_in
from symbolic.present.page import LOGICAL, Block, Chain, Cite, Line, Page, Prose
from symbolic.present.sentences import listed
from symbolic.present.tidy import as_number, as_term, holds, literal, whole
from symbolic.syntax import plain, read
from symbolic.terms.nodes import (
    And,
    Apply,
    Bind,
    Choices,
    Index,
    Member,
    Num,
    Range,
    Rel,
    Sample,
    Sym,
    Term,
    Tuple,
    lift,
)
from symbolic.terms.outcomes import BadInput


def read_value(name: str, value: Any) -> Term:
    """A number, or a list for a vector; as Python has it, or as text such as "2, 3, 4"."""
    if isinstance(value, str):
        term = read(f"({value.strip().strip('[]')})")
    elif isinstance(value, int | Fraction):
        term = lift(value)
    elif hasattr(value, "__iter__"):
        term = Tuple(tuple(read_value(name, item) for item in value))
    else:
        term = read(str(value))
    if any(literal(leaf) is None for leaf in _leaves(term)):
        raise BadInput(
            f"The value of {name} must be a number like 3, 0.5 or 1/4, or a list of them."
        )
    return term


def _leaves(value: Term) -> list[Term]:
    if isinstance(value, Tuple):
        return [leaf for item in value.items for leaf in _leaves(item)]
    return [value]


def parameters(page: Page) -> set[str]:
    """The symbols that can take a value. The m of E[m], and the mu of mu = m/N, cannot."""
    stated = page.statements or tuple(page.terms())
    sides = (statement.left for statement in page.statements if isinstance(statement, Rel))
    bases = (side.base if isinstance(side, Index) else side for side in sides)
    unknowns = {base.name for base in bases if isinstance(base, Sym)}
    return {name for term in (*page.givens, *stated) for name in _outside_labels(term)} - unknowns


def _outside_labels(term: Term) -> frozenset[str]:
    if isinstance(term, Apply) or not term.children:
        return term.free if isinstance(term, Sym) else frozenset()
    return term.free & frozenset[str]().union(*map(_outside_labels, term.children))


def worked(page: Page, values: Mapping[str, Term]) -> Page:
    """The proof's sentences and reasons keep their symbols, since they state general facts."""
    known = parameters(page)
    chosen = {name: value for name, value in values.items() if name in known}
    if not chosen:
        return page
    indexed = {
        part.base for term in page.terms() for part in term.walk() if isinstance(part, Index)
    }
    for name, value in chosen.items():
        if isinstance(value, Tuple) and Sym(name) not in indexed:
            raise BadInput(f"{name} is a number, not a list. Write decimals with a point: 0.5.")
    numbers = complete(
        page.givens, {n: as_number(v) for n, v in chosen.items()}, page.statements, plain
    )
    parts = Tuple(tuple(chosen.values())).walk()
    in_decimals = any(isinstance(part, Num) and part.value.denominator > 1 for part in parts)
    implied = {n: as_term(value, in_decimals) for n, value in numbers.items() if n not in chosen}
    instance = Instance(chosen | {name: term for name, term in implied.items() if term})
    settings = tuple(Rel("=", Sym(name), value) for name, value in instance.values.items())
    givens = settings + _still_open(page.givens, instance)
    claim = tuple(word for part in page.claim for word in _in_sentence(part, instance))
    statements = tuple(map(instance, page.statements))
    endings = [ending(statement, numbers) for statement in statements]
    each = _for_each_index(page, givens, instance, numbers)

    if _stays_general(page, instance):
        sentence = ("In particular, let ", *leading_in(settings, claim))
        displays = map(displayed, statements, endings)
        return replace(page, blocks=(*page.blocks, sentence, *displays, *_legend(instance), *each))

    blocks = [b.map(instance) if isinstance(b, Chain) else b for b in page.blocks]
    for statement, lines in zip(statements, endings, strict=True):
        _finish(blocks, statement, lines)
    return replace(
        page,
        givens=tuple(map(_enumerated, givens)),
        claim=claim,
        statements=tuple(map(_with_exact_value, statements, endings)),
        blocks=(*map(_without_repeats, blocks), *_legend(instance), *each),
    )


def _in_sentence(part: str | Term | Cite, instance: Instance) -> Prose:
    if not isinstance(part, Term) or isinstance(part, Sym | Index):
        return (part,)
    term = instance(part)
    return listed(term.parts) if isinstance(part, Bind) and isinstance(term, And) else (term,)


def _still_open(givens: tuple[Term, ...], instance: Instance) -> tuple[Term, ...]:
    """The givens that the values leave open. They must be possible: i != j is not, if K = 1."""
    known = instance.values.keys()
    remaining = {given: instance(given) for given in givens if not given.free <= known}
    testable = {
        given: term
        for given, term in remaining.items()
        if term.free.isdisjoint(known) and not any(isinstance(p, Sample) for p in term.walk())
    }
    if any(given != term for given, term in testable.items()) and not _can_hold(testable.values()):
        terms = list(testable.values())
        culprit = next(g for n, g in enumerate(testable, 1) if not _can_hold(terms[:n]))
        raise BadInput(f"With these values, nothing satisfies the given {plain(culprit)}.")
    return tuple(part for term in remaining.values() for part in _open(term))


def _can_hold(givens: Iterable[Term]) -> bool:
    try:
        return not Facts.of(givens).contradictory
    except Refusal:  # no conflict was found within the kernel's budget
        return True


def _open(given: Term) -> list[Term]:
    """The parts of a given that still say something. A chain such as 0 < m < 10 stays whole."""
    match given:
        case And((Rel() as first, Rel() as second)) if (
            first.right == second.left and first.right.free
        ):
            return [given]
        case And(parts):
            return [piece for part in parts for piece in _open(part)]
        case Bind("all", index, domain, And(parts)) if len(parts) > 2:
            return [Bind("all", index, domain, part) for part in parts]
    return [given] if given.free else []


def _enumerated(given: Term) -> Term:
    """j in {1, 2, 3} needs no dots."""
    if isinstance(given, Member) and (run := _short_run(given.domain)):
        return Member(given.element, Choices(tuple(map(lift, run))))
    return given


def _short_run(domain: Term) -> range | None:
    first, last = map(whole, domain.children) if isinstance(domain, Range) else (None, None)
    if first is None or last is None or last - first >= MOST_WRITTEN_OUT:
        return None
    return range(first, last + 1)


def _stays_general(page: Page, instance: Instance) -> bool:
    """An induction, a split into cases and a derivative all need their variable to vary."""
    parts = (part for term in page.terms() for part in term.walk())
    varying = {
        p.variable.name for p in parts if isinstance(p, Bind) and p.op in ("derivative", "limit")
    }
    return not instance.values.keys().isdisjoint(page.general | varying)


def _legend(instance: Instance) -> list[Block]:
    definitions = tuple(Rel("=", *pair) for pair in instance.eliminated.items())
    return [("Here ", *listed(definitions), ".")] if definitions else []


def _with_exact_value(statement: Term, lines: tuple[Line, ...]) -> Term:
    if isinstance(statement, Rel) and lines and lines[0].relation == "=":
        return Rel(statement.op, statement.left, lines[0].term)
    return statement


def _finish(blocks: list[Block], statement: Term, lines: tuple[Line, ...]) -> None:
    """Carries the last display that reaches the result on to its number, or adds one."""
    if not lines or not isinstance(statement, Rel):
        return
    for place, block in reversed(list(enumerate(blocks))):
        if isinstance(block, Chain) and [*block.terms()][-1] in (statement, statement.right):
            blocks[place] = replace(block, lines=block.lines + lines)
            return
    blocks += [("In numbers:",), displayed(statement, lines)]


def _without_repeats(block: Block) -> Block:
    """With numbers in, a step of algebra may have nothing left to do."""
    if not isinstance(block, Chain):
        return block
    kept: list[Line] = []
    for line in block.lines:
        above = kept[-1].term if kept else block.start
        if line.term != above or line.relation not in ("=", *LOGICAL) or line.status != "proved":
            kept.append(line)
    return replace(block, lines=tuple(kept))


def _for_each_index(
    page: Page, givens: tuple[Term, ...], instance: Instance, numbers: Numbers
) -> list[Block]:
    """If only an index such as j is still open, the number for each of its values."""
    ranges = {
        given.element.name: run
        for given in givens
        if isinstance(given, Member) and isinstance(given.element, Sym)
        if (run := _short_run(given.domain))
    }
    displays = [
        displayed(statement, ending(statement, numbers))
        for general in page.statements
        if isinstance(general, Rel)
        if (unknown := general.right.free - numbers.keys()) and unknown <= ranges.keys()
        for statement in _at_indices(
            general, {n: ranges[n] for n in sorted(unknown)}, givens, instance
        )
    ]
    return [("One by one:",), *displays] if 0 < len(displays) <= MOST_WRITTEN_OUT else []


def _at_indices(
    statement: Term, ranges: Mapping[str, range], givens: tuple[Term, ...], instance: Instance
) -> Iterator[Term]:
    for indices in product(*ranges.values()):
        at = Instance({**instance.values, **dict(zip(ranges, map(lift, indices), strict=True))})
        if not any(holds(at(given)) is False for given in givens):
            yield at(statement)
