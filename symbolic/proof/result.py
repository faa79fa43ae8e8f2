"""A named result: a function that proves it on first use."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from functools import update_wrapper
from inspect import cleandoc

from symbolic.present import prose
from symbolic.proof.derivation import Derivation
from symbolic.syntax import Scope
from symbolic.terms.outcomes import BadInput


class Result:
    """Calling it gives the `Derivation`. Its docstring is the sentence that gives the idea."""

    def __init__(self, build: Callable[[], Derivation], title: str, name: str, id: str) -> None:
        update_wrapper(self, build)
        self.build, self.title = build, title
        self.id = id or f"{build.__module__.rpartition('.')[2]}.{build.__name__}"
        self.name = name or "the " + (title[:1].lower() + title[1:]).removeprefix("the ")
        self._derivation: Derivation | None = None

    def __call__(self) -> Derivation:
        if self._derivation is None:
            self._derivation = self._derive()
        return self._derivation

    def _derive(self) -> Derivation:
        found = self.build()
        if not (isinstance(found, Derivation) and found.claims):
            raise BadInput(f"{self.build.__name__} must return a calculation or a proof.")
        scope = Scope().including(*found.page.terms())
        idea = prose(" ".join(cleandoc(self.build.__doc__ or "").split()), scope)
        plain = Derivation(*(getattr(found, field.name) for field in fields(Derivation)))
        return replace(
            plain,
            parts=((idea,) if idea else ()) + found.parts,
            id=self.id,
            title=self.title,
            name=self.name,
            section=self.build.__globals__.get("SECTION", ""),
        )

    def __repr__(self) -> str:
        return f"<{self.id}: {self.title}. Call it for the derivation.>"


def result(
    title: str, name: str = "", id: str = ""
) -> Callable[[Callable[[], Derivation]], Result]:
    """Mark a function as a result. `name` is how reasons cite it: "the beta integral"."""
    if not isinstance(title, str):
        raise BadInput('A result needs a title, as in @result("Mean of the odds").')
    return lambda build: Result(build, title, name, id)


def with_lemmas(derivations: Iterable[Derivation]) -> list[Derivation]:
    """The derivations and all that they cite, each once, and before its first use."""
    ordered: dict[object, Derivation] = {}

    def add(derivation: Derivation) -> None:
        if (derivation.id or derivation) not in ordered:
            for cited in derivation.cites:
                add(cited)
            ordered[derivation.id or derivation] = derivation

    for derivation in derivations:
        add(derivation)
    # A lemma belongs to no family, so it joins the section that first needs it.
    section, placed = "", []
    for derivation in reversed(ordered.values()):
        section = derivation.section or section
        moved = derivation.section != section
        placed.append(replace(derivation, section=section) if moved else derivation)
    return placed[::-1]
