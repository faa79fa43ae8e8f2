"""A page in a lecturer's own symbols."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from symbolic.present.page import Block, Chain, Page, Prose
from symbolic.terms.binding import fresh
from symbolic.terms.nodes import Const, Sym, Term
from symbolic.terms.outcomes import BadInput

_ACCENTS = ("bar", "hat", "tilde")


def symbols(page: Page) -> set[str]:
    """Every name on the page, free or bound."""
    return _names([*page.terms(), *(part for part in page.words() if isinstance(part, Term))])


def _names(terms: Iterable[Term], kind: type[Sym | Const] = Sym) -> set[str]:
    return {part.name for term in terms for part in term.walk() if isinstance(part, kind)}


def renamed(page: Page, names: Mapping[str, str]) -> Page:
    """Renames all at once, bound symbols too. A symbol's relatives follow it, as mu_ML does mu.

    No two symbols end with one name, so nothing is captured. A symbol that only the proof uses,
    or that is bound, gives way; two that the statement is about are refused.
    """
    present = symbols(page)
    wanted = {name: followed(name, names) for name in sorted(present)}
    stated = page.givens + page.statements if page.statements else page.terms()
    fixed = {name for term in stated for name in term.free}
    owners = {name: f"the constant {name}" for name in _names(page.terms(), Const)}
    final: dict[str, str] = {}
    for old in sorted(wanted, key=lambda name: (name not in names, name not in fixed)):
        new = wanted[old]
        if (other := owners.get(new)) and (new != old or other in present):
            if old in fixed or old in names:
                raise BadInput(_clash(other, old, new, present))
            new = fresh(new, {*present, *wanted.values(), *owners}).name
        final[old], owners[new] = new, old

    def change(term: Term) -> Term:
        return Sym(final[term.name]) if isinstance(term, Sym) else term.map(change)

    general = frozenset(final.get(name, name) for name in page.general)
    return replace(_changed(page, change), general=general)


def followed(name: str, names: Mapping[str, str]) -> str:
    """The new name of a symbol, which keeps its subscript or accent if its letter is renamed."""
    if name in names:
        return names[name]
    letter, _, subscript = name.partition("_")
    if subscript:
        new = followed(letter, names)
        return new + subscript if "_" in new else f"{new}_{subscript}"
    for accent in _ACCENTS:
        if name.endswith(accent) and (new := names.get(name.removesuffix(accent), "")).isalpha():
            return new + accent
    return name


def _clash(first: str, second: str, name: str, present: set[str]) -> str:
    spare = fresh(name.upper(), {*present, name}).name
    advice = f"Rename {name} too, as in {name}={spare}, or choose" if name == second else "Choose"
    return f"{first} and {second} would both be called {name}. {advice} another name."


def _changed(page: Page, change: Callable[[Term], Term]) -> Page:
    def prose(parts: Prose) -> Prose:
        return tuple(change(part) if isinstance(part, Term) else part for part in parts)

    def block(old: Block) -> Block:
        if not isinstance(old, Chain):
            return prose(old)
        lines = tuple(replace(line, reason=prose(line.reason)) for line in old.lines)
        return replace(old, lines=lines).map(change)

    return replace(
        page,
        givens=tuple(map(change, page.givens)),
        claim=prose(page.claim),
        statements=tuple(map(change, page.statements)),
        blocks=tuple(map(block, page.blocks)),
    )
