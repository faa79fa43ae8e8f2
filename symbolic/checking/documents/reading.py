"""Reads the members of a section together, since each tells what the others' symbols are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic.checking.documents import notation
from symbolic.checking.documents.report import Outcome, Why, unchecked
from symbolic.checking.documents.tokens import Token, spell
from symbolic.syntax import Scope, Unreadable, read, read_givens, read_label
from symbolic.syntax.names import parts
from symbolic.terms.binding import substitute
from symbolic.terms.densities import DENSITIES
from symbolic.terms.distributions import is_distribution
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    Add,
    Apply,
    At,
    Bind,
    Call,
    Index,
    Interval,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from symbolic.terms.outcomes import BadInput

# What a bare sum runs over if the section does not say.
_USUAL_RANGES = {
    **dict.fromkeys("ijlm", Range(ONE, Sym(notation.SIZE))),
    **{letter: Range(ONE, Sym(letter.upper())) for letter in "kn"},
}
_MATRIX_LETTERS = frozenset([*"ABCHIJLPRSW", "Sigma", "Lambda", "Omega", "Phi", "Psi"])
_LETTERED = ("digamma", "polygamma", "zeta", "beta", "binomial")
_MATRIX = unchecked(Why.MATRIX, "Vectors and matrices are not checked.")


@dataclass(frozen=True)
class Member:
    """A side of a relation: its term, or else the `problem` that keeps it from being checked."""

    text: str
    term: Term | None = None
    problem: Outcome | None = None
    is_guess: bool = False  # it may have been meant otherwise, so it refutes nothing


def is_density(term: Term) -> bool:
    return isinstance(term, Call) and term.name in DENSITIES and not is_distribution(term)


def read_given(text: str, scope: Scope | None = None) -> Term:
    try:
        return read_givens([text], scope or Scope())[0][0]
    except Unreadable as error:
        raise BadInput(f"The given cannot be read: {error}") from None


class Reader:
    def __init__(self, members: Sequence[list[Token]], mentions_matrices: bool) -> None:
        """`members` are those of displays and of inline relations."""
        prepared = list(map(notation.prepared, members))
        algebra = [m.text for m in prepared if notation.MATRIX_ALGEBRA.search(m.text)]
        seen = set(re.findall(r"(?<![\\{a-zA-Z])[DFGMQUVXYZ]", " ".join(algebra)))
        self.matrices = _MATRIX_LETTERS | seen if algebra or mentions_matrices else frozenset()
        self.scope = _surveyed(prepared)
        texts = " ".join(member.text for member in prepared)
        self.has_gamma = bool(re.search(r"\\Gamma|\\binom|\\choose|!", texts))
        self.step_letters = {parts(name).superscript for name in self.scope.symbols}

    def chain(self, members: Sequence[list[Token]]) -> list[Member]:
        """In `[F]_a^b` the variable is the one that the chain has just integrated over."""
        scope, found, variables = self.scope, [], frozenset[str]()
        for tokens in members:
            found.append(member := self.member(tokens, scope))
            if member.term and (variables := variables | Scope().including(member.term).variables):
                scope = replace(self.scope, variables=variables)
        return found

    def member(self, tokens: list[Token], scope: Scope) -> Member:
        text = re.sub(r"(?:\\[,;:! ]|[ ,.;])+$", "", spell(tokens) + " ")
        source = notation.prepared(tokens)
        if not text:
            return Member(text, problem=unchecked(Why.UNREADABLE, "One side is missing."))
        if notation.MATRIX_ALGEBRA.search(source.text):
            return Member(text, problem=_MATRIX)
        if notation.APPROXIMATE.search(source.text):
            return Member(text, problem=unchecked(Why.APPROXIMATE, "It has an order term."))
        bold = notation.BOLD.findall(source.text)
        try:
            term = _read(source, scope)
        except Unreadable as error:
            rest = error.text[error.position :].removesuffix(r"\,").strip()
            where = f" It stops at: {rest[:30]}{'...' * (len(rest) > 30)}" if rest else ""
            problem = unchecked(Why.UNREADABLE, error.reason + where)
            return Member(text, problem=_MATRIX if bold else problem)
        if any(self._is_array(part, bold) for part in operands(term)):
            return Member(text, problem=_MATRIX)
        is_known = any(isinstance(x, Call) and x.name in _LETTERED for x in term.walk())
        is_own = is_known and not self.has_gamma and bool(notation.TAKEN_LETTER.search(source.text))
        is_step = not self.step_letters.isdisjoint(notation.NEXT_STEP.findall(text))
        return Member(
            text, term, is_guess=source.is_guess or is_step or is_own or self._may_be_call(term)
        )

    def _is_array(self, operand: Term, bold: list[tuple[str, str]]) -> bool:
        match operand:
            case Sym(name):
                stem, has_subscript = parts(name).stem, bool(parts(name).subscript)
                is_bold = (stem, "_" * has_subscript) in bold
                return is_bold or (stem in self.matrices and not parts(name).accents)
            case Index(Sym(name)):
                return (parts(name).stem, "_") in bold
        return False

    def _may_be_call(self, term: Term) -> bool:
        """Whether a factor before a bracket is a function elsewhere, as in sigma(-a)."""
        both = {Sym(name) for name in self.scope.functions & self.scope.symbols - {"p", "q"}}
        return any(
            first in both and isinstance(second, Add | Neg)
            for part in term.walk()
            if isinstance(part, Mul)
            for first, second in zip(part.factors, part.factors[1:], strict=False)
        )


def operands(term: Term) -> Iterator[Term]:
    """The symbols and components that take part in arithmetic, not in a function's brackets."""
    match term:
        case Sym() | Index():
            yield term
        case Apply() | Bind("vector"):
            pass
        case Bind("derivative", _, _, body):
            yield from operands(body)
        case Call(name) if name in DENSITIES and name != "Normal":
            pass
        case _:
            for child in term.children[isinstance(term, Bind) :]:
                yield from operands(child)


def _read(source: notation.Prepared, scope: Scope) -> Term:
    term = read(source.text, scope)
    return _as_meant(substitute(term, {word: Sym(name) for word, name in source.names.items()}))


def _as_meant(term: Term) -> Term:
    if "Bind(" not in term.key:
        return term
    match term := term.map(_as_meant):
        case Bind("derivative", Sym(name) as x, At(point, ()), body) if point == x:
            # dL(muhat)/dmu is the slope of L at muhat.
            at = [other for other in body.free if other != name and parts(other).stem == name]
            if name not in body.free and len(at) == 1:
                return Bind("derivative", x, At(Sym(at[0])), substitute(body, {at[0]: x}))
        case Bind("integral", x, Interval(low, high), body):
            return Bind("integral", x, Interval(_end(low), _end(high)), body)
    return term


def _end(limit: Term) -> Term:
    """A limit such as (-oo - mu)/sigma, which a substitution leaves behind."""
    if INFINITY.key not in limit.key or "Call(" in limit.key or "Bind(" in limit.key:
        return limit
    return -INFINITY if (-INFINITY).key in limit.key else INFINITY


def _surveyed(members: Sequence[notation.Prepared]) -> Scope:
    """A name is a function if it is only ever seen before a bracket, or before a plain one."""
    terms, trial = [], Scope(notation.UNSTATED, ranges=_USUAL_RANGES)
    for member in members:
        with suppress(Unreadable):
            terms.append(read_label(member.text, trial))
    stated = [t for t in terms if not any(span.key in t.key for span in _USUAL_RANGES.values())]
    seen = Scope().including(*stated).including(*terms)
    every = [part for term in terms for part in term.walk()]
    raised = {part.base for part in every if isinstance(part, Pow)}
    called = {
        name
        for call in every
        if isinstance(call, Apply)
        for name in call.function.free
        if name not in seen.symbols or (_is_plain(call) and call not in raised)
    }
    components = {name for name in seen.symbols if _is_component(name, seen)}
    stand_ins = {name for name in seen.symbols if "Standin" in name}
    # Once y_1^{(i)} is a label, it stays one wherever y and i are in play.
    labelled = {str(parts(n)._replace(subscript="")) for n in seen.symbols if parts(n).superscript}
    return replace(
        seen,
        symbols=(seen.symbols - components - stand_ins) | labelled | notation.UNSTATED,
        functions=frozenset(called),
        ranges={**_USUAL_RANGES, **seen.ranges},
        indices=frozenset(),
    )


def _is_plain(call: Apply) -> bool:
    """Whether a product would not have been written with these brackets."""
    is_list = len(call.args) > 1 or bool(call.conditions)
    return is_list or isinstance(call.args[0], Sym | Index | Num | Rel)


def _is_component(name: str, scope: Scope) -> bool:
    known = parts(name)
    return bool(known.subscript) and str(known._replace(subscript="")) in scope.vectors
