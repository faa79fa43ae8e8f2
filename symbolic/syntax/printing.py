"""What both printers share: the order of things, and where brackets are needed."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from symbolic.syntax import names
from symbolic.syntax.functions import ARITY
from symbolic.syntax.reach import (
    flat_factors,
    is_big,
    is_expectation,
    is_logarithm,
    reaches_on,
    starts_with_number,
    stops_before,
    would_part,
)
from symbolic.syntax.vectors import as_draws
from symbolic.syntax.vocabulary import QUANTITIES
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    ONE,
    REALS,
    TRUE,
    ZERO,
    Add,
    And,
    Apply,
    At,
    Bind,
    Call,
    Cases,
    Choices,
    Const,
    Counts,
    Div,
    Index,
    Interval,
    Member,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Range,
    Rel,
    Sample,
    Simplex,
    Sym,
    Term,
    Tuple,
    lift,
)

_NUMBER_SETS = {
    REALS: "R",
    INTEGERS: "Z",
    Range(ONE, INFINITY): "N",
    Range(ZERO, INFINITY): "N_0",
}


class Printer(ABC):
    """A subclass gives the abstract methods, and `SIGNS`: templates for the printed parts."""

    SIGNS: dict[str, str]

    def __init__(self) -> None:
        self.in_script = False

    @abstractmethod
    def name(self, name: str, indices: tuple[Term, ...] = (), bold: bool = False) -> str: ...

    @abstractmethod
    def function_name(self, name: str) -> str: ...

    @abstractmethod
    def bracket(self, text: str, pair: str = "()") -> str: ...

    @abstractmethod
    def script(self, mark: str, text: str) -> str: ...

    @abstractmethod
    def is_stacked(self, term: Div) -> bool: ...

    def sign(self, key: str, *parts: str) -> str:
        return self.SIGNS[key] % parts

    def spaced(self, key: str) -> str:
        sign = self.SIGNS[key]
        return sign if self.in_script and not sign[-1].isalpha() else f" {sign} "

    def small(self, term: Term) -> str:
        outer, self.in_script = self.in_script, True
        text = self.show(term)
        self.in_script = outer
        return text

    def listed(self, terms: tuple[Term, ...]) -> str:
        return ", ".join(map(self.show, terms))

    def closed(self, term: Term) -> str:
        return self.bracket(self.show(term))

    def show(self, term: Term) -> str:
        match term:
            case Sym(name):
                return self.name(name)
            case Num(value):
                return _decimal(value) or self.closed(lift(value))
            case Const(name):
                return self.SIGNS[name]
            case Add() | Mul():
                return "".join(self.pieces(term))
            case Neg(operand):
                return "-" + self.summand(operand)
            case Div():
                return self.quotient(term)
            case Pow(base, exponent):
                return self.power(base, exponent)
            case Index(Sym(name), indices):
                return self.name(name, indices)
            case Index(base, indices):
                vector = self.show(base) if isinstance(base, Tuple) else self.closed(base)
                return vector + self.script("_", ",".join(map(self.small, indices)))
            case Call(name, args):
                return self.density(name, args) if name in ARITY else self.call(name, args)
            case Apply():
                return self.applied(term)
            case Bind():
                return self.binder(term)
            case Tuple(items):
                return self.bracket(self.listed(items))
            case Cases(values, conditions):
                rows = (
                    self.sign("otherwise", self.show(value))
                    if condition == TRUE
                    else self.sign("if", self.show(value), self.clause(condition, Bind))
                    for value, condition in zip(values, conditions, strict=True)
                )
                return self.sign("cases", self.SIGNS["next case"].join(rows))
            case Rel() | Member() | And() | Or():
                return self.statement(term)
        return self.domain(term)

    def pieces(self, term: Term) -> Iterator[str]:
        """The terms of a sum or the factors of a product, each after the sign that joins it on."""
        if isinstance(term, Add) and term.terms:
            first, *rest = term.terms
            yield self.closed(first) if isinstance(first, Add) else self.show(first)
            for part in rest:
                sign, size = ("-", part.operand) if isinstance(part, Neg) else ("+", part)
                yield self.spaced(sign) + self.summand(size)
        elif isinstance(term, Mul) and (factors := flat_factors(term)):
            previous = ""
            for place, factor in enumerate(factors):
                text = self.factor(factor, factors, place + 1)
                yield (
                    self.joint(factors[place - 1], previous, factor, text) if place else ""
                ) + text
                previous = text
        else:
            yield {Add: "0", Mul: "1"}.get(type(term)) or self.show(term)

    def summand(self, term: Term) -> str:
        return self.closed(term) if isinstance(term, Add | Neg) else self.show(term)

    def factor(self, term: Term, factors: list[Term], following: int) -> str:
        if following < len(factors):
            after = factors[following]
            if reaches_on(term) and not stops_before(term, factors[following:]):
                return self.closed(term)
            if is_logarithm(term) and not is_logarithm(after):
                return self.call("ln", term.children, enclose=True)
        return self.summand(term)

    def joint(self, left: Term, left_text: str, right: Term, right_text: str) -> str:
        slashed = any(isinstance(t, Div) and not self.is_stacked(t) for t in (left, right))
        is_mixed_number = isinstance(left, Num) and isinstance(right, Div) and not right.free
        if right_text[0].isdigit() or slashed or is_mixed_number:
            return f" {self.SIGNS['*']} "
        if isinstance(left, Bind) and left.op == "integral" or left_text.endswith("!"):
            return self.SIGNS["thin"]
        return " "

    def quotient(self, term: Div) -> str:
        above, below = term.numerator, term.denominator
        if self.is_stacked(term):
            return self.sign("frac", self.show(above), self.show(below))
        parts = flat_factors(above) if isinstance(above, Mul) else [above]
        is_loose = any(isinstance(part, Div) or reaches_on(part) for part in parts)
        is_dotted = any(starts_with_number(part) for part in parts[1:])
        top = (
            self.closed(above)
            if is_loose or is_dotted or is_logarithm(above)
            else self.summand(above)
        )
        is_tight = not isinstance(below, Add | Neg | Mul | Div | Bind) and not is_logarithm(below)
        return f"{top}/{self.show(below) if is_tight else self.closed(below)}"

    def power(self, base: Term, exponent: Term) -> str:
        text = self.show(base) if self.is_atom(base) else self.closed(base)
        return text + self.script("^", self.small(exponent))

    def is_atom(self, term: Term) -> bool:
        """Whether a power or a factorial sign can follow the term as it is."""
        match term:
            case Sym(name) | Index(Sym(name)):
                known = names.parts(name)
                is_raised = known.primes or known.superscript or "star" in known.accents
                return not (is_raised or isinstance(term, Index) and known.subscript)
            case Call(name):
                return name not in ("ln", "factorial", "sqrt", "exp")
        return isinstance(term, Num | Const | Apply | Tuple) or is_expectation(term)

    def call(self, name: str, args: tuple[Term, ...], enclose: bool = False) -> str:
        first = args[0]
        if name == "factorial":
            return (self.show(first) if self.is_atom(first) else self.closed(first)) + "!"
        if name in ("abs", "floor", "ceil", "indicator"):
            pair = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "indicator": "[]"}[name]
            return self.bracket(self.show(first), pair)
        if name == "ln" and not enclose and self.is_bare_operand(first):
            return f"{self.SIGNS['ln']} {self.show(first)}"
        if name == "polygamma" and first in (ONE, lift(2)):
            return self.SIGNS["digamma"] + "'" * (1 if first == ONE else 2) + self.closed(args[1])
        return (self.SIGNS.get(name) or self.function_name(name)) + self.bracket(self.listed(args))

    def is_bare_operand(self, term: Term) -> bool:
        match term:
            case Pow(base):
                return isinstance(base, Sym | Index) and self.is_atom(base)
            case Div():
                return self.is_stacked(term)
            case Call(name):
                return name in ("gamma", "beta", "binomial", *ARITY)
        return is_big(term) or isinstance(term, Sym | Index | Num | Const | Apply)

    def density(self, name: str, args: tuple[Term, ...]) -> str:
        shown = [self.argument(arg) for arg in args]
        inside = ", ".join(shown)
        if len(args) == 1 and isinstance(args[0], Tuple) and len(args[0].items) > 2:
            inside = self.listed(args[0].items)
        if len(args) == ARITY[name]:
            inside = f"{shown[0]} {self.SIGNS['|']} {', '.join(shown[1:])}"
        return (self.SIGNS.get(name) or self.function_name(name)) + self.bracket(inside)

    def applied(self, term: Apply) -> str:
        def shown(items: tuple[Term, ...]) -> str:
            return ", ".join(
                self.SIGNS["data"] if t == Sym("D") else self.argument(t) for t in items
            )

        inside = shown(term.args)
        if term.conditions:
            inside += f" {self.SIGNS['|']} {shown(term.conditions)}"
        if not isinstance(term.function, Sym):
            return self.closed(term.function) + self.bracket(inside)
        name = term.function.name
        if name in QUANTITIES:
            head = self.SIGNS["E"] if name == "E" else self.function_name(name)
            return head + self.bracket(inside, "[]")
        return self.name(name) + self.bracket(inside)

    def argument(self, term: Term) -> str:
        """An argument of a density or a label, where a vector may be written by its name."""
        if isinstance(term, Bind) and term.op == "vector":
            parts = term.body.terms if isinstance(term.body, Add) else (term.body,)
            texts = [self.whole_vector(part, term.variable) for part in parts]
            if all(texts):
                return " + ".join(texts).replace("+ -", "- ")
        return self.show(term)

    def whole_vector(self, entry: Term, k: Sym) -> str:
        match entry:
            case Index(Sym(name), (index,)) if index == k:
                return self.name(name, bold=True)
            case Call("indicator", (Rel("=", index, j),)) if index == k and k.name not in j.free:
                return self.sign("unit") + self.script("_", self.small(j))
            case Neg(Index() | Call() as operand) if text := self.whole_vector(operand, k):
                return "-" + text
        return ""

    def binder(self, term: Bind) -> str:
        op, variable, domain, body = term.op, term.variable, term.domain, term.body
        if op == "expectation":
            match body:
                case Bind("expectation", other) if other != variable:
                    return self.binder(body)
            return self.SIGNS["E"] + self.bracket(self.show(body), "[]")
        if op == "all":
            return self.quantified(term)
        if op == "derivative":
            return self.derivative(term)
        if op == "vector":
            return self.closed(body) + self.limits(variable, domain)
        if op == "integral":
            is_vector = isinstance(domain, Simplex)
            differential = self.sign("d") + self.name(variable.name, bold=is_vector)
            thin = self.SIGNS["thin"]
            return f"{self.SIGNS[op]}{self.span(domain)} {self.summand(body)}{thin}{differential}"
        if op in ("max", "min") and isinstance(domain, Range):
            ends = And((Rel("<=", domain.low, variable), Rel("<=", variable, domain.high)))
            below = self.script("_", self.small(ends))
        else:
            below = self.limits(variable, domain)
        is_parted = op != "limit" and would_part(body, variable)
        text = self.closed(body) if is_parted else self.summand(body)
        return f"{self.SIGNS[op]}{below} {text}"

    def span(self, domain: Term) -> str:
        if isinstance(domain, Interval):
            return self.script("_", self.small(domain.low)) + self.script(
                "^", self.small(domain.high)
            )
        return self.script("_", self.small(domain))

    def limits(self, variable: Sym, domain: Term) -> str:
        match domain:
            case Range(low, high):
                below = self.small(Rel("=", variable, low))
                return self.script("_", below) + self.script("^", self.small(high))
            case At(point):
                return self.script(
                    "_", f"{self.show(variable)} {self.SIGNS['to']} {self.small(point)}"
                )
            case Counts(size, total) if size.free and not isinstance(size, Index):
                first, last = (self.name(variable.name, (end,)) for end in (ONE, size))
                return self.script("_", f"{first}+{self.SIGNS['cdots']}+{last}={self.small(total)}")
        return self.script("_", self.small(Member(variable, domain)))

    def derivative(self, term: Bind) -> str:
        assert isinstance(at := term.domain, At)
        variable, body, order = term.variable, term.body, 1
        while isinstance(body, Bind) and (body.op, body.variable, body.domain) == (
            term.op,
            variable,
            At(variable, at.component),
        ):
            body, order = body.body, order + 1
        d = self.sign("partial" if at.component else "d")
        power = self.script("^", str(order)) if order > 1 else ""
        by = self.name(variable.name, at.component)
        operator = self.sign("leibniz", d.strip() + power, d + by + power)
        is_bare = (
            isinstance(body, Call | Apply | Sym | Index)
            or isinstance(body, Div)
            and self.is_stacked(body)
        )
        operand = self.show(body) if is_bare and not reaches_on(body) else self.closed(body)
        text = f"{operator} {operand}"
        if at.point == variable:
            return text
        return self.sign("at", text) + self.script("_", self.small(Rel("=", variable, at.point)))

    def statement(self, term: Term) -> str:
        match term:
            case Rel(op, left, right):
                return self.show(left) + self.spaced(op) + self.show(right)
            case Member(element, Sample() as sample):
                return self.show(as_draws(element, sample))
            case Member(Sym(name), Simplex() | Counts() as domain):
                return f"{self.name(name, bold=True)} {self.SIGNS['in']} {self.show(domain)}"
            case Member(element, domain):
                return f"{self.argument(element)} {self.SIGNS['in']} {self.show(domain)}"
            case And(()) | Or(()):
                return "0 = 0" if term == TRUE else "0 = 1"
            case And(parts) if links := _chain(parts):
                rest = (self.spaced(link.op) + self.show(link.right) for link in links)
                return self.show(links[0].left) + "".join(rest)
            case And(parts):
                return self.sign("and").join(self.clause(part, Bind, Or, And) for part in parts)
        return self.sign("or").join(self.clause(part, Bind, Or) for part in term.children)

    def clause(self, term: Term, *loose: type[Term]) -> str:
        is_chain = isinstance(term, And) and _chain(term.parts)
        is_sample = isinstance(term, Member) and isinstance(term.domain, Sample)
        return (
            self.closed(term)
            if isinstance(term, loose) and not is_chain or is_sample
            else self.show(term)
        )

    def quantified(self, term: Term) -> str:
        ranges = []
        while isinstance(term, Bind) and term.op == "all":
            match term.domain:
                case Range(low, high) if INFINITY not in (high, *low.children):
                    run = f"{self.show(low)}, {self.SIGNS['dots']}, {self.show(high)}"
                    ranges.append(("for", f"{self.show(term.variable)} = {run}"))
                case domain:
                    ranges.append(("for all", self.show(Member(term.variable, domain))))
            term = term.body
        said = self.sign("and").join(text for _, text in ranges)
        return self.show(term) + self.sign(ranges[0][0]) + said

    def domain(self, term: Term) -> str:
        if term in _NUMBER_SETS:
            return self.SIGNS[_NUMBER_SETS[term]]
        dots = self.SIGNS["dots"]
        match term:
            case Interval(low, high):
                return self.bracket(self.listed((low, high)))
            case Range(Num(a), Num(b)) if b == a + 1:
                return self.bracket(self.listed(term.children), "{}")
            case Range(low, high):
                items = [self.show(low), dots, self.show(high)]
                if high == INFINITY:
                    items[1:] = (
                        self.show(lift(low.value + 1) if isinstance(low, Num) else low + 1),
                        dots,
                    )
                return self.bracket(", ".join(items[low == -INFINITY :]), "{}")
            case Choices(choices):
                return self.bracket(self.listed(choices), "{}")
            case Simplex(size, total) | Counts(size, total):
                head = self.name("Delta" if isinstance(term, Simplex) else "C", (size,))
                return (
                    head
                    if isinstance(term, Simplex) and total == ONE
                    else head + self.closed(total)
                )
        return self.function_name(type(term).__name__) + self.bracket(self.listed(term.children))


def _decimal(value: Fraction) -> str | None:
    """The digits of a number, if they end. `Decimal` has no limit on their count, as `int` has."""
    places = 0 if value.denominator == 1 else value.denominator.bit_length()
    if (scaled := value * 10**places).denominator != 1:
        return None
    digits = str(Decimal(scaled.numerator)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:].rstrip('0')}" if places else digits


def _chain(parts: tuple[Term, ...]) -> list[Rel]:
    links = [part for part in parts if isinstance(part, Rel)]
    joined = all(a.right == b.left for a, b in zip(links, links[1:], strict=False))
    return links if joined and len(links) == len(parts) else []
