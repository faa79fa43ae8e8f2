"""A page with values in place of its symbols: a worked example that ends in the number."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Context
from fractions import Fraction
from itertools import product
from typing import Any

from symbolic.numeric import complete, evaluate
from symbolic.present.instance import MOST_WRITTEN_OUT, Instance, whole
from symbolic.present.page import LOGICAL, Block, Chain, Line, Page, Prose
from symbolic.present.tidy import DECIMAL_PLACES, decimal, holds, literal
from symbolic.syntax import read
from symbolic.terms.nodes import (
    ZERO,
    And,
    Apply,
    Bind,
    Call,
    Index,
    Member,
    Neg,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    Tuple,
    lift,
)
from symbolic.terms.outcomes import BadInput

DIGITS = 5  # of a rounded value
LARGEST_EXACT = 1000  # the largest exponent or argument of Γ that is worked out exactly
LONGEST_FRACTION = 10**12  # a larger denominator tells a reader nothing

Numbers = Mapping[str, Any]  # a Fraction, or a tuple of them, for each name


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
        raise BadInput(f"The value of {name} must be a number like 3, 0.5 or 1/4, or a list of them.")
    return term


def _leaves(value: Term) -> list[Term]:
    if isinstance(value, Tuple):
        return [leaf for item in value.items for leaf in _leaves(item)]
    return [value]


def _number(value: Term) -> Any:
    return tuple(map(_number, value.items)) if isinstance(value, Tuple) else literal(value)


def parameters(page: Page) -> set[str]:
    """The symbols that can take a value. The mu of E[mu], and the mu_ML of mu_ML = m/N, cannot."""

    def outside_labels(term: Term) -> frozenset[str]:
        if isinstance(term, Apply):
            return frozenset()
        return term.free & frozenset[str]().union(*map(outside_labels, term.children or ())) or (
            term.free if isinstance(term, Sym) else frozenset()
        )

    stated = page.statements or tuple(page.terms())
    sides = [s.right if isinstance(s, Rel) and isinstance(s.left, Sym) else s for s in stated]
    return {name for term in (*page.givens, *sides) for name in outside_labels(term)}


def worked(page: Page, values: Mapping[str, Term]) -> Page:
    """Sentences and reasons keep their symbols, since they state general facts."""
    known = parameters(page)
    chosen = {name: value for name, value in values.items() if name in known}
    if not chosen:
        return page
    numbers = complete(page.givens, {name: _number(value) for name, value in chosen.items()})
    implied = {name: _term(value) for name, value in numbers.items() if name not in chosen}
    instance = Instance(chosen | {name: term for name, term in implied.items() if term})
    settings = tuple(Rel("=", Sym(name), value) for name, value in instance.values.items())
    left_open = (given for given in page.givens if not given.free <= instance.values.keys())
    givens = settings + tuple(part for given in left_open for part in _open(instance(given)))
    statements = tuple(map(instance, page.statements))
    endings = [_ending(statement, numbers) for statement in statements]
    each = _for_each_index(page, givens, instance, numbers)

    if _stays_general(page, instance):
        displays = map(_display, statements, endings)
        blocks = (*page.blocks, _sentence("In particular, for ", settings), *displays)
        return replace(page, blocks=(*blocks, *_legend(instance), *each))

    blocks = [b.map(instance) if isinstance(b, Chain) else b for b in page.blocks]
    for statement, ending in zip(statements, endings, strict=True):
        _finish(blocks, statement, ending)
    return replace(
        page,
        givens=givens,
        statements=tuple(map(_with_exact_value, statements, endings)),
        blocks=(*map(_without_repeats, blocks), *_legend(instance), *each),
    )


def _term(number: Any) -> Term | None:
    """A value that the givens imply, if it is exact."""
    if isinstance(number, tuple | list):
        items = [item for item in map(_term, number) if item]
        return Tuple(tuple(items)) if len(items) == len(number) else None
    return lift(number) if isinstance(number, int | Fraction) else None


def _open(given: Term) -> list[Term]:
    """What is left of a given once its values are in."""
    if isinstance(given, And):
        parts = [part for whole_part in given.parts for part in _open(whole_part)]
        is_chain = all(isinstance(part, Rel) for part in parts) and len(parts) == 2
        return [And(tuple(parts))] if is_chain and parts[0].children[1] == parts[1].children[0] else parts
    return [given] if given.free else []


def _stays_general(page: Page, instance: Instance) -> bool:
    """An induction, a split into cases and a derivative all need their variable to vary."""
    parts = (part for term in page.terms() for part in term.walk())
    varying = {p.variable.name for p in parts if isinstance(p, Bind) and p.op in ("derivative", "limit")}
    if not instance.values.keys().isdisjoint(page.general | varying):
        return True
    sentences = (block for block in page.blocks if not isinstance(block, Chain))
    supposed = (part for sentence in sentences for part in sentence if isinstance(part, Term))
    return any(holds(Instance(instance.values)(part)) is False for part in supposed)


def _sentence(opening: str, terms: tuple[Term, ...]) -> Prose:
    return (opening, *[part for term in terms for part in (", ", term)][1:], ":")


def _legend(instance: Instance) -> list[Block]:
    definitions = tuple(Rel("=", *pair) for pair in instance.eliminated.items())
    return [(*_sentence("Here ", definitions)[:-1], ".")] if definitions else []


def _ending(statement: Term, numbers: Numbers) -> tuple[Line, ...]:
    """The lines that take the right side to a number: exactly, then rounded."""
    if not isinstance(statement, Rel) or not statement.right.free <= numbers.keys():
        return ()
    term = statement.right
    if isinstance(term, Tuple):
        return ()
    exact = _exact(term)
    if exact is None:
        return (Line("approx", _rounded(str(evaluate(term, numbers, 30)))),)
    from_decimals = any(isinstance(p, Num) and p.value.denominator > 1 for p in term.walk())
    lines = []
    if exact.denominator < LONGEST_FRACTION and abs(exact) < LONGEST_FRACTION:
        ends = 10 ** (DECIMAL_PLACES if from_decimals else DIGITS) % exact.denominator == 0
        forms = [decimal(exact)] if ends and from_decimals else [lift(exact)] + [decimal(exact)] * ends
        lines = [Line("=", form) for form in dict.fromkeys(forms) if form != term]
        if ends:
            return tuple(lines)
    return (*lines, Line("approx", _rounded(exact)))


def _exact(term: Term) -> Fraction | None:
    from symbolic.terms.bridge import to_sympy
    from symbolic.terms.densities import written_out

    for part in written_out(term).walk():
        costly = (part.exponent,) if isinstance(part, Pow) else ()
        costly = part.args if isinstance(part, Call) else costly
        sizes = (p.value for arg in costly for p in arg.walk() if isinstance(p, Num))
        if any(size > LARGEST_EXACT for size in sizes):
            return None
    value = to_sympy(term)
    return Fraction(value.p, value.q) if value.is_Rational else None


def _rounded(value: Fraction | str) -> Term:
    digits = Context(prec=DIGITS, Emin=-(10**17), Emax=10**17)
    if isinstance(value, Fraction):
        number = digits.divide(value.numerator, value.denominator)
    else:
        number = digits.create_decimal(value)
    power = number.adjusted()
    if not number or -DIGITS <= power < DIGITS:
        return decimal(Fraction(number))
    size = Num(abs(Fraction(digits.scaleb(number, -power)))) * lift(10) ** power
    return Neg(size) if number < 0 else size


def _with_exact_value(statement: Term, ending: tuple[Line, ...]) -> Term:
    if isinstance(statement, Rel) and ending and ending[0].relation == "=":
        return Rel(statement.op, statement.left, ending[0].term)
    return statement


def _display(statement: Term, ending: tuple[Line, ...]) -> Chain:
    if isinstance(statement, Rel):
        return Chain(statement.left, (Line(statement.op, statement.right), *ending))
    return Chain(statement)


def _finish(blocks: list[Block], statement: Term, ending: tuple[Line, ...]) -> None:
    """Carries the last display that reaches the result on to its number, or adds one."""
    if not ending or not isinstance(statement, Rel):
        return
    for place, block in reversed(list(enumerate(blocks))):
        if isinstance(block, Chain) and [*block.terms()][-1] in (statement, statement.right):
            blocks[place] = replace(block, lines=block.lines + ending)
            return
    blocks += [("In numbers:",), _display(statement, ending)]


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
        given.element.name: range(first, last + 1)
        for given in givens
        if isinstance(given, Member) and isinstance(given.element, Sym)
        if isinstance(given.domain, Range)
        if (first := whole(given.domain.low)) and (last := whole(given.domain.high))
        if last - first < MOST_WRITTEN_OUT
    }
    displays = [
        _display(statement, _ending(statement, numbers))
        for general in page.statements
        if isinstance(general, Rel)
        if (unknown := general.right.free - numbers.keys()) and unknown <= ranges.keys()
        for statement in _at_indices(general, {n: ranges[n] for n in sorted(unknown)}, givens, instance)
    ]
    return [("One by one:",), *displays] if 0 < len(displays) <= MOST_WRITTEN_OUT else []


def _at_indices(
    statement: Term, ranges: Mapping[str, range], givens: tuple[Term, ...], instance: Instance
) -> Iterator[Term]:
    for indices in product(*ranges.values()):
        at = Instance({**instance.values, **dict(zip(ranges, map(lift, indices), strict=True))})
        if not any(holds(at(given)) is False for given in givens):
            yield at(statement)
