"""Reading a symbol with its accents and scripts."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from symbolic.syntax import calculus, functions
from symbolic.syntax.drafts import tag
from symbolic.syntax.errors import MAX_DIGITS
from symbolic.syntax.names import ACCENTS, GREEK, parts, subscripted
from symbolic.syntax.vocabulary import ESTIMATES, QUANTITIES, RELATIONS
from symbolic.terms.nodes import EULER, PI, Const, E, Index, Num, Pow, Sym, Term

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

_CONSTANTS = {"e": E, "pi": PI}
_SIMPLE = frozenset(["name", "number", "tag"])
_DECORATIONS = frozenset(["_", "^", "'", "mark", "number"])


def bare(p: Parser) -> Term:
    """The symbol here, without what follows it."""
    return _symbol(p, p.expect("name").text)


def _symbol(p: Parser, name: str) -> Term:
    known = p.scope.symbols
    if name in known:
        return Sym(name)
    if name == "gamma" and p.scope.has_euler:
        return EULER
    if name == "E" and p.token.text == "**":
        return E
    return _CONSTANTS.get(name) or Sym("l" if name == "ell" and "l" in known else name)


def named(p: Parser) -> Term:
    """A symbol, or the call of a function that is written as one."""
    token = p.token
    if token.text == "d" and calculus.at_typed_derivative(p):
        return calculus.typed_derivative(p)
    if special := functions.lettered(p):
        return special
    name, indices, exponent = decorated(p)
    if not indices and exponent is None and (joined := _joined(p, name)):
        name = joined
    if not indices and _at_typed_index(p, name):
        indices = p.enclosed(lambda: _indices(p))
    term = Index(Sym(name), indices) if indices else _symbol(p, name)
    if term == PI and p.token.kind == "(" and _is_prior(p):
        term = Sym(name)
    if functions.is_applied(p, token, term):
        if exponent is not None and not isinstance(exponent, Num):
            p.fail("The inverse or power of an unknown function cannot be read.", token)
        term = functions.applied(p, token, Sym(flat_name(p, name, indices)))
    return term if exponent is None else Pow(term, exponent)


def _is_prior(p: Parser) -> bool:
    """Whether π is a density, as in π(θ | y) or in the label π(θ)."""
    inside = p.inside()
    return "mid" in inside or inside.count("|") == 1 or (p.labels and inside == ["name"])


def _joined(p: Parser, name: str) -> str | None:
    """`σy` is σ_y if that is in play and σ is not."""
    token, known = p.token, p.scope.symbols
    if p.latex or token.kind != "name" or token.gap or name in known:
        return None
    return f"{name}_{p.take().text}" if f"{name}_{token.text}" in known else None


def _at_typed_index(p: Parser, name: str) -> bool:
    """Whether `[k]` follows as a program writes an index."""
    if p.token.kind != "[" or p.token.gap or p.latex or not RELATIONS.isdisjoint(p.inside()):
        return False
    is_taken = name in p.scope.symbols or name in p.scope.functions or name in QUANTITIES
    is_letter = p.inside() == ["name"] and p.peek().text in "ijkn"
    return name in p.scope.vectors or is_letter and not is_taken


def variable(p: Parser) -> Sym:
    """A symbol that is being bound. Its subscript is part of its name."""
    name, indices, _ = decorated(p, powers=False)
    return Sym(flat_name(p, name, indices))


def flat_name(p: Parser, name: str, indices: tuple[Term, ...]) -> str:
    if (flat := spelling(name, indices)) is None:
        p.fail("The subscript before this is too involved to be part of a name.")
    return flat


def spelling(name: str, indices: tuple[Term, ...]) -> str | None:
    """The plain name of a symbol with this subscript, if it can have one."""
    pieces = []
    for index in indices:
        match index:
            case Sym(letters) | Const(letters):
                pieces.append(letters.lstrip("_"))
            case Num(value) if value.denominator == 1:
                pieces.append(str(value))
            case _:
                return None
    return subscripted(name, ",".join(pieces)) if pieces else name


def decorated(p: Parser, powers: bool = True) -> tuple[str, tuple[Term, ...], Term | None]:
    """A name, its subscripts, and an exponent if one is written before them."""
    name, indices = _stem(p)
    exponent = None
    while (kind := p.token.kind) in _DECORATIONS:
        if kind == "_" and p.peek().kind == "tag" and p.peek().text in ACCENTS:
            p.take()
            name = _accented(name, p.take().text)
        elif kind == "_" and not indices:
            p.take()
            indices = subscript(p)
        elif p.token.text.isdigit() and not (p.latex or p.token.gap or indices):
            indices = (_whole(p, p.take().text),)
        elif kind == "mark":
            name = _accented(name, p.take().text)
        elif kind == "'":
            p.take()
            name = _primed(name)
        elif kind == "^" and (labelled := _superscript(p, name)):
            name = labelled
        elif kind == "^" and powers and not indices and exponent is None and _subscript_follows(p):
            p.take()
            exponent = p.script()
        else:
            break
        if len(name) > MAX_DIGITS:
            p.fail("This name is too long.")
    return name, indices, exponent


def _stem(p: Parser) -> tuple[str, tuple[Term, ...]]:
    token = p.token
    if not p.accept("accent"):
        p.expect("name")
        return token.text + "cal" * (token.font == "cal" and token.text not in "DLN"), ()
    p.descend()
    if p.token.kind == "{":
        name, indices, _ = p.enclosed(lambda: decorated(p, powers=False))
    else:
        name, indices = _stem(p)
    p.depth -= 1
    return _accented(name, token.text), indices


def _accented(name: str, accent: str) -> str:
    known = parts(name)
    return str(known._replace(accents=(*known.accents, accent)))


def _primed(name: str) -> str:
    known = parts(name)
    return str(known._replace(primes=known.primes + "'"))


def _subscript_follows(p: Parser) -> bool:
    if not (p.latex or p.peek().kind in ("{", "number")):
        return False
    return p.after_script().kind == "_"


def _superscript(p: Parser, name: str) -> str | None:
    """The name with its superscript, if that is a label and not a power."""
    braced = p.peek().kind == "{"
    first = p.place + 1 + braced
    end = p.partners[p.place + 1] if braced else first + 1
    inner = p.tokens[first : min(end, first + 4)]
    match [token.kind for token in inner]:
        case ["tag"] if inner[0].text in ESTIMATES:
            name = subscripted(name, inner[0].text)
        case ["name"] if inner[0].text == "T" and inner[0].font:
            p.fail("A transpose cannot be read: write the sum over components.", inner[0])
        case ["name" | "tag"] if inner[0].font in ("rm", "text") and len(inner[0].text) > 1:
            if inner[0].text in p.scope.symbols or inner[0].text in GREEK:
                return None
            name = subscripted(name, inner[0].text)
        case ["*"]:
            name = _accented(name, "star")
        case ["'"] | ["'", "'"]:
            for _ in inner:
                name = _primed(name)
        case ["(", "number" | "name", ")"] if inner[1].text.isalnum():
            known = p.scope.symbols
            labelled = str(parts(name)._replace(superscript=inner[1].text))
            if name in _CONSTANTS or {name, inner[1].text} <= known and labelled not in known:
                return None
            name = labelled
        case _:
            return None
    p.move_to(end + braced)
    return name


def subscript(p: Parser) -> tuple[Term, ...]:
    if p.token.kind == "number":
        if p.latex:
            return (Num(Fraction(p.digit())),)
        return (_whole(p, p.take().text),)
    if p.token.kind == "tag":
        return (tag(p.take().text),)
    if p.token.kind == "name":
        return (Sym(p.take().text),)
    if p.token.kind == "function":
        return (tag(p.take().text),)
    if p.token.kind not in ("{", "("):
        p.fail("Expected a subscript here.")
    if [p.peek(ahead).kind for ahead in (1, 3, 4)] == ["(", ")", "}"]:
        p.fail("An order statistic cannot be read. Write min or max over the index.")
    return p.enclosed(lambda: _indices(p))


def _whole(p: Parser, digits: str) -> Term:
    if not digits.isdigit() or len(digits) > MAX_DIGITS:
        p.fail("A subscript must be a whole number.", p.peek(-1))
    return tag(digits) if digits[0] == "0" and len(digits) > 1 else Num(Fraction(digits))


def _indices(p: Parser) -> tuple[Term, ...]:
    indices = [_index(p)]
    while p.accept(","):
        indices.append(_index(p))
    return tuple(indices)


def _index(p: Parser) -> Term:
    end = p.place
    while p.tokens[end].kind in _SIMPLE or p.tokens[end].text in ("max", "min"):
        end += 1
    run = p.tokens[p.place : end]
    letters = "".join(token.text for token in run)
    if not letters.isalnum() or p.tokens[end].kind not in (",", "}", ")"):
        return p.expression()
    p.move_to(end)
    if letters.isdigit():
        return _whole(p, letters)
    return Sym(letters) if [token.kind for token in run] == ["name"] else tag(letters)


def is_monomial(term: Term) -> bool:
    base = term.base if isinstance(term, Pow) else term
    return isinstance(base, Num | Sym | Index | Const)


def at_monomial(p: Parser, roots: bool = False) -> bool:
    """Whether a symbol starts here that is neither a function nor the base of an exponential."""
    token = p.token
    if token.kind in ("root", "accent") or token.text == "sqrt":
        return roots or token.kind == "accent"
    if token.kind != "name" or not p.at_factor() or token.text == "e" and p.peek().kind == "^":
        return False
    return not functions.at_call(p)
