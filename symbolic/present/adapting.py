"""Pages as a lecturer wants them: in their notation, with their numbers, brief or in full."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from symbolic.present.notation import followed, renamed, symbols
from symbolic.present.page import LOGICAL, Chain, Line, Page
from symbolic.syntax import symbol_name
from symbolic.terms.outcomes import BadInput, Status


def adapt(
    pages: Iterable[Page],
    rename: Mapping[str, str] | None = None,
    values: Mapping[str, Any] | None = None,
    brief: bool = False,
) -> list[Page]:
    """Each name applies to the pages that have it. Values go by the new names, or else the old."""
    pages = list(pages)
    names = {symbol_name(old): symbol_name(new) for old, new in (rename or {}).items()}
    if names:
        present = set[str]().union(*map(symbols, pages))
        used = (old for old in names if any(followed(s, {old: "another"}) != s for s in present))
        _require_all(names, set(used), present, "rename")
        pages = [_on(page, renamed, names) for page in pages]
    if values:
        from symbolic.present.example import parameters, read_value, worked

        known = set[str]().union(*map(parameters, pages))
        wanted = {symbol_name(name): read_value(name, value) for name, value in values.items()}
        wanted = {n if n in known else followed(n, names): value for n, value in wanted.items()}
        _require_all(wanted, known, known, "set")
        pages = [_on(page, worked, wanted) for page in pages]
    return list(map(briefly, pages)) if brief else pages


def _require_all(asked: Iterable[str], found: set[str], choices: set[str], verb: str) -> None:
    if unknown := [name for name in asked if name not in found]:
        listed = f" There is {', '.join(sorted(choices))}." if choices else ""
        raise BadInput(f"There is no {' or '.join(unknown)} to {verb}.{listed}")


def _on(page: Page, change: Any, table: Mapping[str, Any]) -> Page:
    try:
        return change(page, table)
    except BadInput as error:
        raise BadInput(f"In {page.id or page.title}: {error}") from error


def briefly(page: Page) -> Page:
    """Without its routine lines."""
    return replace(
        page, blocks=tuple(_brief(b) if isinstance(b, Chain) else b for b in page.blocks)
    )


def _brief(chain: Chain) -> Chain:
    kept = [line for line, after in pairwise(chain.lines) if not _dispensable(line, after)]
    return replace(chain, lines=(*kept, *chain.lines[-1:]))


def _dispensable(line: Line, after: Line) -> bool:
    """Whether it is routine, and the next line is as true of the one before."""
    neutral = "iff" if after.relation in LOGICAL else "="
    proved = line.status == after.status == Status.PROVED
    return line.routine and proved and line.relation in (neutral, after.relation)
