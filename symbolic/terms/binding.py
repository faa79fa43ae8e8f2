"""Substitution that never captures, and addressing a place inside a term."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import count

from symbolic.terms.nodes import Apply, Bind, Index, Num, Sym, Term, Tuple

Path = tuple[int, ...]  # positions among `children`, from the root down


def fresh(name: str, taken: Collection[str]) -> Sym:
    """`name` if it is not taken, else a customary letter in its place."""
    letters = "kjinlrs" if name in "ijklmnrs" else "tusvwyz"
    names = (*[name], *letters)
    numbered = (f"{letters[0]}_{number}" for number in count(1))
    return Sym(next(n for group in (names, numbered) for n in group if n not in taken))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free symbols, all at once. A vector or function is replaced by a `vector` binder."""
    if term.free.isdisjoint(values):
        return term
    match term:
        case Sym(name):
            return values[name]
        case Bind(op, variable, domain, body):
            inner = {n: v for n, v in values.items() if n in body.free and n != variable.name}
            incoming = frozenset[str]().union(*(value.free for value in inner.values()))
            if variable.name in incoming:
                inner[variable.name] = variable = fresh(variable.name, incoming | body.free)
            return Bind(op, variable, substitute(domain, values), substitute(body, inner))
    match changed := term.map(lambda child: substitute(child, values)):
        case Index(base, indices):
            return component(base, *indices)
        case Apply(Bind("vector") as function, args, ()):
            return component(function, *args)
    return changed


def component(vector: Term, *indices: Term) -> Term:
    """The component of a vector, looked up if the vector is written out."""
    match vector, indices:
        case _, ():
            return vector
        case Bind("vector"), (first, *rest):
            return component(body_at(vector, first), *rest)
        case Tuple(items), (Num(k), *rest) if k.denominator == 1 and 1 <= k <= len(items):
            return component(items[int(k) - 1], *rest)
        case Index(base, earlier), _:
            return Index(base, earlier + indices)
    return Index(vector, indices)


def bare(term: Term) -> Term:
    """The vector of the components mu_k is just mu."""
    match term:
        case Bind("vector", k, _, Index(Sym() as base, (index,))) if index == k:
            return base
    return term


@lru_cache(maxsize=2048)
def body_at(binder: Bind, value: Term) -> Term:
    return substitute(binder.body, {binder.variable.name: value})


@lru_cache(maxsize=2048)
def anonymous(term: Term) -> Term:
    """The term with bound variables named by their height, so that their own names do not count."""
    if not isinstance(term, Bind):
        return term.map(anonymous) if "Bind(" in term.key else term
    variable = Sym(f"%{height(term)}")
    return Bind(term.op, variable, anonymous(term.domain), anonymous(body_at(term, variable)))


def height(term: Term) -> int:
    """How deeply binders nest."""
    if "Bind(" not in term.key:
        return 0
    return isinstance(term, Bind) + max(map(height, term.children), default=0)


def places(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Every subterm with its path, outermost and leftmost first."""
    yield path, term
    for position, child in enumerate(term.children):
        yield from places(child, (*path, position))


def replace_at(term: Term, path: Path, new: Term) -> Term:
    """Put `new` at `path`, where it may use the variables that are bound there."""
    if not path:
        return new
    positions = count()
    return term.map(lambda c: replace_at(c, path[1:], new) if next(positions) == path[0] else c)


def replace(term: Term, old: Term, new: Term) -> Term:
    """Replace each `old`, except under a binder of one of its symbols or of `new`'s."""
    if term == old:
        return new
    if old.key not in term.key:
        return term
    if isinstance(term, Bind) and term.variable.name in old.free | new.free:
        return Bind(term.op, term.variable, replace(term.domain, old, new), term.body)
    return term.map(lambda child: replace(child, old, new))
