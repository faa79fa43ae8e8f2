"""From a draft to a term: which subscripts are indices, and what bare sums run over."""

from collections.abc import Mapping
from fractions import Fraction

from symbolic.syntax.drafts import OpenBar, OpenRange, is_tag
from symbolic.syntax.errors import TOO_LARGE, Unreadable, room
from symbolic.syntax.functions import ARITY
from symbolic.syntax.linear import offset
from symbolic.syntax.scope import Scope, Shape
from symbolic.syntax.symbols import spelling
from symbolic.syntax.vectors import VECTOR_ARGUMENTS, as_sample, vectorised
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    REALS,
    ZERO,
    Add,
    Apply,
    At,
    Bind,
    Call,
    Const,
    Counts,
    Index,
    Interval,
    Mul,
    Neg,
    Num,
    Range,
    Sample,
    Simplex,
    Sym,
    Term,
)

CUSTOMARY_INDICES = frozenset("ijkln")
_MARKS = ("Index(", "Open", "Apply(", "At(", "Const(", "'Dir'", "'Mult'", "'Cat'")
_Bound = Mapping[str, Term]  # the domain of each variable that is bound here


def settle(draft: Term, text: str, scope: Scope, labels: bool = False) -> Term:
    """The term for a draft. A subscript that is an index in one place makes a vector everywhere."""
    settler = Settler(text, scope, scope, labels, final=False)
    term = settler.visit(draft, {})
    if not settler.unsure:
        return term
    learnt = scope.including(term)
    return Settler(text, scope, learnt, labels, final=True).visit(draft, {})


class Settler:
    """`given` has the names that are fixed; `scope` adds the vectors that a first pass found."""

    def __init__(self, text: str, given: Scope, scope: Scope, labels: bool, final: bool) -> None:
        self.text, self.given, self.scope = text, given, scope
        self.labels, self.final = labels, final
        self.indices = scope.indices
        self.unsure = False

    def visit(self, term: Term, bound: _Bound) -> Term:
        if not term.children:
            return Sym(term.name) if isinstance(term, Const) and term.name in bound else term
        if not any(mark in term.key for mark in _MARKS):
            return term
        match term:
            case Index(Sym(name), indices):
                return self.subscripted(name, indices, bound)
            case Bind():
                return self.binder(term, bound)
            case OpenBar():
                return self.evaluated(term, bound)
            case Call(name, args) if name in VECTOR_ARGUMENTS:
                first = ARITY[name] - len(args)
                places = [place - first for place in VECTOR_ARGUMENTS[name] if place >= first]
                args = self.each(args, bound)
                return Call(name, vectorised(args, places, self.shapes(bound), self.scope))
            case Apply():
                return self.applied(term, bound)
        return term.map(lambda child: self.visit(child, bound))

    def each(self, terms: tuple[Term, ...], bound: _Bound) -> tuple[Term, ...]:
        return tuple(self.visit(term, bound) for term in terms)

    def shapes(self, bound: _Bound) -> Mapping[str, Shape]:
        local = {
            name: (Range(ONE, domain.size),)
            for name, domain in bound.items()
            if isinstance(domain, Simplex | Counts | Sample)
        }
        return {**self.scope.vectors, **local} if local else self.scope.vectors

    def subscripted(self, base: str, indices: tuple[Term, ...], bound: _Bound) -> Term:
        shape = self.shapes(bound).get(base)
        name = spelling(base, indices)
        if name and name in bound:
            return Sym(name)
        split = _untagged(indices, shape)
        if name is None or self.is_component(base, name, split, shape, bound):
            self.unsure |= shape is None
            if shape and len(shape) == 1 and len(indices) == 1 < len(split):
                return Index(Sym(base), (Mul(split),))
            return Index(Sym(base), self.each(split, bound))
        return Sym(name)

    def is_component(
        self, base: str, name: str, indices: tuple[Term, ...], shape: Shape | None, bound: _Bound
    ) -> bool:
        letters = [index.name for index in indices if isinstance(index, Sym)]
        running = [
            letter in bound and not isinstance(bound[letter], Interval | At) for letter in letters
        ]
        in_play = (letter in bound or letter in self.scope.symbols for letter in letters)
        if any(running) and all(map(self.is_index, letters, in_play)):
            return True
        if name in self.given.symbols:
            return False
        if shape is None:
            is_scalar = base in self.given.symbols
            return bool(letters) and not is_scalar and self.indices.issuperset(letters)
        if len(shape) != len(indices):  # a row of a matrix, or x_{2k}
            return bool(letters) and self.indices.issuperset(letters)
        for index, span in zip(indices, shape, strict=True):
            if isinstance(index, Num):
                if index == ZERO and (span is None or (offset(span.low, ZERO) or 0) < 0):
                    return False
            elif isinstance(index, Sym):
                is_known = index.name in self.scope.symbols or index.name.isupper()
                is_letter = base in self.given.vectors and len(index.name) == 1
                if not self.is_index(index.name, is_letter or is_known and len(index.name) == 1):
                    return False
        return True

    def is_index(self, letter: str, known: bool) -> bool:
        return known or letter in CUSTOMARY_INDICES or letter in self.indices

    def binder(self, term: Bind, bound: _Bound) -> Term:
        variable, domain = term.variable, term.domain
        if isinstance(domain, At) and domain.component:
            match self.subscripted(variable.name, domain.component, bound):
                case Index(_, component):
                    domain = At(variable, component)
                case Sym() as variable:
                    domain = At(variable)
        elif not isinstance(domain, OpenRange):
            domain = self.visit(domain, bound)
        inner = bound if term.op == "derivative" else {**bound, variable.name: domain}
        body = self.visit(term.body, inner)
        if isinstance(domain, OpenRange):
            domain = self.range_of(term.op, variable, body, inner, domain)
        return as_sample(Bind(term.op, variable, domain, body))

    def range_of(self, op: str, index: Sym, body: Term, bound: _Bound, unknown: OpenRange) -> Term:
        shapes = self.shapes(bound)
        is_subscript = False
        for term in body.walk():
            if isinstance(term, Index) and isinstance(term.base, Sym) and index in term.indices:
                is_subscript = True
                shape = shapes.get(term.base.name, ())
                if len(shape) == len(term.indices) and (span := shape[term.indices.index(index)]):
                    return span
        if index.name in self.scope.ranges:
            return self.scope.ranges[index.name]
        self.unsure = True
        if not self.final:
            return unknown
        count = index.name.upper()
        is_of_sample = op in ("max", "min") and index.name == "n" and is_subscript
        if is_of_sample or index.name in CUSTOMARY_INDICES and count in self.scope.symbols:
            return Range(ONE, Sym(count))
        if op == "all" and not is_subscript:
            return REALS
        reason = f"Nothing says what {index.name} runs over. Write its limits."
        raise Unreadable(reason, self.text, unknown.position)

    def applied(self, term: Apply, bound: _Bound) -> Term:
        args, conditions = self.each(term.args, bound), self.each(term.conditions, bound)
        if self.labels:
            args, conditions = self.bold(args, bound), self.bold(conditions, bound)
        elif term.function == Sym("E") and self.given.samples and len(args) == 1 and not conditions:
            (body,) = args
            samples = self.given.samples
            for name in [name for name in samples if name in body.free] or [*samples][:1]:
                body = Bind("expectation", Sym(name), samples[name], body)
            return body
        return Apply(term.function, args, conditions)

    def bold(self, terms: tuple[Term, ...], bound: _Bound) -> tuple[Term, ...]:
        shapes = self.shapes(bound)
        is_vector = [isinstance(t, Sym) and len(shapes.get(t.name, ())) == 1 for t in terms]
        return tuple(
            vectorised((term,), [0], shapes, self.scope)[0] if vector else term
            for term, vector in zip(terms, is_vector, strict=True)
        )

    def evaluated(self, bar: OpenBar, bound: _Bound) -> Term:
        body, points = self.visit(bar.body, bound), self.each(bar.points, bound)
        name = bar.variable or self.variable_of(body, points, bar.position)
        copies = body.key.count(Sym(name).key)
        if sum(len(body.key) + copies * len(point.key) for point in points) > room(self.text):
            raise Unreadable(TOO_LARGE, self.text, bar.position)
        values = [_value_at(body, Sym(name), point) for point in points]
        return values[0] if len(values) == 1 else Add((values[1], Neg(values[0])))

    def variable_of(self, body: Term, points: tuple[Term, ...], position: int) -> str:
        """The variable in `[F]_a^b`: the one that has been integrated over, or the only one."""
        functions = {t.function for t in body.walk() if isinstance(t, Apply)}
        names = {name for name in body.free if Sym(name) not in functions}
        others = names.difference(*(point.free for point in points))
        for choice in (others & self.scope.variables, names & self.scope.variables, names):
            if len(choice) == 1:
                return min(choice)
        if not names & self.scope.variables and len(usual := others & set("xyztu")) == 1:
            return min(usual)
        reason = "Say which variable takes these limits, as in x = 0."
        raise Unreadable(reason, self.text, position)


def _value_at(body: Term, variable: Sym, point: Term) -> Term:
    if point in (INFINITY, -INFINITY):
        return Bind("limit", variable, At(point), body)
    return substitute(body, {variable.name: point})


def _untagged(indices: tuple[Term, ...], shape: Shape | None) -> tuple[Term, ...]:
    """The indices with `nk` taken apart, and `12` too if the vector has two indices."""
    match indices:
        case (Sym(name),) if is_tag(name):
            letters = name[1:]
        case (Num(value),) if shape and len(shape) == len(str(value)) > 1:
            letters = str(value)
        case _:
            return tuple(Sym(i.name.lstrip("_")) if isinstance(i, Sym) else i for i in indices)
    return tuple(Num(Fraction(c)) if c.isdigit() else Sym(c) for c in letters)
