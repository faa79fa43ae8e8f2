"""The grammar of arithmetic. Symbols, functions, binders and statements have their own modules."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from symbolic.syntax import brackets, calculus, functions, operators, statements, symbols
from symbolic.syntax.cursor import TOO_DEEP, Cursor
from symbolic.syntax.dots import DOTS, without_dots
from symbolic.syntax.errors import MAX_DIGITS, MAX_NESTING, TOO_LARGE, room
from symbolic.syntax.scope import Scope
from symbolic.syntax.tokens import Token
from symbolic.syntax.vocabulary import BRACKETS, RELATIONS
from symbolic.terms.nodes import (
    EULER,
    INFINITY,
    Add,
    Bind,
    Call,
    Div,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    lift,
)

Read = TypeVar("Read")
_LARGEST_EXPONENT = 30  # beyond it, 1e99 is kept as a power of ten


class Parser(Cursor):
    def __init__(
        self, text: str, tokens: list[Token], scope: Scope, latex: bool, labels: bool = False
    ) -> None:
        super().__init__(text, tokens)
        self.scope, self.latex = scope, latex
        self.labels = labels  # every name before a bracket is a function
        self.bar_ends = False  # a bar after an operand closes |x|, or starts a condition
        self.integrals: list[Sym | None] = []  # the open integrals, and their variables once seen
        self.in_arguments = 0
        self.room = room(text)

    def statement(self) -> Term:
        return statements.statement(self)

    def group(self) -> Term:
        return brackets.group(self)

    def enclosed(self, read: Callable[[], Read], bar_ends: bool = False) -> Read:
        """What `read` finds in the bracket that opens here."""
        closer = BRACKETS[self.take().kind]
        outer, self.bar_ends = self.bar_ends, bar_ends
        found = read()
        self.bar_ends = outer
        if not self.accept(closer):
            self.unexpected()
        return found

    def expression(self, first: Term | None = None) -> Term:
        start = self.token
        terms = [first or self.signed(self.product)]
        while self.token.kind in ("+", "-"):
            minus = self.take().kind == "-"
            if self.token.kind == "+":
                self.unexpected()
            if self.token.kind == "dots" and self.peek().kind not in _OPERANDS:
                if minus and not (isinstance(terms[-1], Neg) and self.peek().kind == "-"):
                    self.fail("The pattern that these dots continue is not clear.")
                self.take()
                terms.append(DOTS)
            else:
                term = self.signed(self.product)
                terms.append(Neg(term) if minus else term)
        if len(terms) == 1:
            return terms[0]
        terms = self.undotted("sum", terms, start)
        return Add(tuple(terms)) if len(terms) > 1 else terms[0]

    def undotted(self, op: str, items: list[Term], start: Token) -> list[Term]:
        if not any(item is DOTS for item in items):
            return items
        if (found := without_dots(op, items)) is None:
            dots = next(t for t in self.tokens if t.kind == "dots" and t.start >= start.start)
            self.fail("The pattern that these dots continue is not clear.", dots)
        return found

    def signed(self, read: Callable[[], Term]) -> Term:
        if self.token.kind not in ("+", "-"):
            return read()
        minus = self.take().kind == "-"
        self.descend()
        term = self.signed(read) if minus else read()
        self.depth -= 1
        return Neg(term) if minus else term

    def product(
        self, first: Term | None = None, index: str = "", stop_at_bar: bool = False
    ) -> Term:
        """Factors, from left to right. In the body of a sum or product, `index` is its index."""
        start = self.token
        factors = [first or self.power()]
        numerator = 0  # where the factors start that a slash would divide
        slashes = 0
        while True:
            token = self.token
            is_density = isinstance(factors[-1], Call) and factors[-1].name in functions.ARITY
            if index and operators.starts_afresh(self, index, is_density):
                break
            if token.kind == "*":
                self.take()
                if calculus.at_differential(self):
                    break
                if token.gap or token.text != "*":
                    numerator = len(factors)
                factors.append(self.dots() or self.signed(self.power))
            elif token.kind == "/":
                self.take()
                slashes = slashes + 1 if numerator == len(factors) else 0
                if slashes > MAX_NESTING:
                    self.fail(TOO_DEEP)
                numerator = min(numerator, len(factors) - 1)
                above = self.multiplied(factors[numerator:], start)
                factors[numerator:] = [Div(above, self.denominator())]
                numerator = len(factors)
            elif (
                token.kind == "dots"
                and self.peek().kind in (*_OPERANDS, "*")
                and token.text != ".."
            ):
                factors.append(self.dots() or DOTS)
            elif token.kind == "at" or self.at_upper_bar():
                if stop_at_bar:
                    break
                last = factors[-1]
                is_own = isinstance(last, Bind) and last.op == "derivative"
                numerator = len(factors) - 1 if is_own or self.peek(-1).end == token.end else 0
                body = self.multiplied(factors[numerator:], start)
                self.take()
                factors[numerator:] = [calculus.between(self, body)]
                slashes += 1
                if slashes > MAX_NESTING:
                    self.fail(TOO_DEEP)
            elif self.at_factor():
                is_number = token.kind in ("number", "fraction") and self.peek(-1).kind == "number"
                if is_number and isinstance(factors[-1], Num):
                    self.fail("Two numbers stand side by side, with no sign between them.")
                factors.append(self.power())
            else:
                break
        return self.multiplied(factors, start)

    def at_upper_bar(self) -> bool:
        return self.token.kind == "|" and self.peek().kind == "^" and not self.bar_ends

    def dots(self) -> Term | None:
        return DOTS if self.accept("dots") else None

    def multiplied(self, factors: list[Term], start: Token) -> Term:
        if len(factors) > 1 or factors[0] is DOTS:
            factors = self.undotted("product", factors, start)
        return Mul(tuple(factors)) if len(factors) > 1 else factors[0]

    def at_factor(self) -> bool:
        token = self.token
        if token.kind == "name":
            is_condition = token.gap == 3 and self.peek().kind in (*RELATIONS, "in")
            return not is_condition and not calculus.at_differential(self)
        if token.kind == "|":
            return not self.bar_ends and self.peek().kind != "^"
        return token.kind in _OPERANDS

    def denominator(self) -> Term:
        """One factor, or an unspaced run of like ones: 2σ², Γ(a)Γ(b), m!(N-m)!."""
        factors = [self.signed(self.power)]
        while not self.token.gap and self.at_factor():
            last = factors[-1]
            if isinstance(last, Call) and last.name in ("gamma", "factorial"):
                if not self.at_same_function(last.name):
                    break
            elif not (symbols.is_monomial(last) and symbols.at_monomial(self, roots=True)):
                break
            factors.append(self.power())
        return Mul(tuple(factors)) if len(factors) > 1 else factors[0]

    def at_same_function(self, name: str) -> bool:
        if name == "gamma":
            return self.token.text in ("Gamma", "gamma") and self.peek().kind == "("
        after = self.after_bracket() if self.token.kind == "(" else self.peek()
        return after.kind == "!"

    def power(self) -> Term:
        self.descend()
        term = self.postfixed(self.atom())
        self.depth -= 1
        return term

    def postfixed(self, term: Term) -> Term:
        if self.accept("!"):
            is_double = self.accept("!")
            term = functions.double_factorial(term) if is_double else Call("factorial", (term,))
        if self.token.kind == "^" and not calculus.at_side(self):
            term = Pow(term, self.exponent())
            if self.token.kind == "^":
                self.fail("This is a second exponent. Show with braces which comes first.")
            if self.accept("!"):
                term = Call("factorial", (term,))
        return Div(term, lift(100)) if self.accept("%") else term

    def exponent(self) -> Term:
        is_typed = self.take().text == "**" or not self.latex
        if self.token.kind == "{" or not is_typed:
            return self.signed(self.argument)
        return self.signed(self.typed_exponent)

    def typed_exponent(self) -> Term:
        self.descend()
        term = self.script() if self.token.kind in ("(", "{") else self.atom()
        if self.token.kind == "^":
            term = Pow(term, self.exponent())
        self.depth -= 1
        return term

    def script(self) -> Term:
        """A limit: one number, name or bracket, with no scripts of its own."""
        if self.token.kind in ("(", "{"):
            return self.enclosed(self.expression)
        if self.latex:
            return self.argument()
        return symbols.bare(self) if self.token.kind == "name" else self.atom()

    def argument(self) -> Term:
        """What TeX takes as an argument: one group, or one token."""
        token = self.token
        if token.kind in ("{", "("):
            return self.enclosed(lambda: brackets.group(self))
        if token.kind == "number":
            return Num(Fraction(self.digit()))
        if token.kind == "name":
            return symbols.bare(self)
        self.descend()
        term = self.atom()
        self.depth -= 1
        return term

    def digit(self) -> int:
        """The first digit of the number here. The others stay to be read."""
        token = self.token
        first, rest = token.text[0], token.text[1:]
        if first == "." or rest and not rest.isdigit():
            self.fail("LaTeX takes one digit here. Put the number in braces.")
        if rest:
            self.token = self.tokens[self.place] = replace(token, text=rest, start=token.start + 1)
        else:
            self.take()
        return int(first)

    def atom(self) -> Term:
        if (read := _OPERANDS.get(self.token.kind)) is None:
            self.unexpected()
        if len((term := read(self)).key) > self.room:
            self.fail(TOO_LARGE)
        return term

    def number(self) -> Term:
        if self.token.font in ("bb", "bf") and self.peek().kind in ("_", "(", "[", "\\{"):
            self.take()
            return functions.indicator(self)
        if len(self.token.text) > MAX_DIGITS:
            self.fail(f"This number has more than {MAX_DIGITS:,} digits.")
        text = self.take().text
        if text.isdigit():
            return Num(Fraction(int(text)))
        digits, _, exponent = text.lower().replace("−", "-").partition("e")
        if exponent and abs(int(exponent)) > _LARGEST_EXPONENT:
            return Mul((Num(Fraction(digits)), Pow(lift(10), lift(int(exponent)))))
        return Num(Fraction(digits) * Fraction(10) ** int(exponent or 0))

    def fraction(self) -> Term:
        above, below = self.take().text.split("⁄")
        return Div(lift(int(above)), lift(int(below)))

    def constant(self) -> Term:
        return INFINITY if self.take().kind == "oo" else EULER


_OPERANDS: dict[str, Callable[[Parser], Term]] = {
    "number": Parser.number,
    "fraction": Parser.fraction,
    "oo": Parser.constant,
    "euler": Parser.constant,
    "name": symbols.named,
    "accent": symbols.named,
    "function": functions.function,
    "density": functions.density,
    "root": functions.root,
    "binom": functions.binomial,
    "frac": calculus.fraction,
    "partial": calculus.typed_derivative,
    "diff": calculus.called_derivative,
    "integral": calculus.integral,
    "limit": calculus.limit,
    "sum": operators.big_operator,
    "product": operators.big_operator,
    "cases": brackets.typed_cases,
    "begin": brackets.table,
    "|": brackets.bars,
    **dict.fromkeys(["(", "[", "{", "\\{"], brackets.bracket),
    **dict.fromkeys(["(|", "⌊", "⌈", "⟨"], brackets.fenced),
}
