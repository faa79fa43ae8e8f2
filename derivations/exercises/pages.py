"""An exercise as a question and as a worked solution."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations.exercises.keys import field
from derivations.exercises.sentences import paragraphs, sentence
from symbolic.checking import judge
from symbolic.kernel import Facts
from symbolic.numeric import NoValue, evaluate
from symbolic.present import Block, Chain, Line, Page, Prose
from symbolic.present.ending import ending
from symbolic.present.sentences import listed
from symbolic.syntax import read, read_answer, symbol_name
from symbolic.terms.distributions import is_distribution
from symbolic.terms.nodes import And, Rel, Sym, Term

if TYPE_CHECKING:
    from derivations.exercises.exercise import Exercise

UP_TO = {
    "factor": "A constant factor may be left out.",
    "constant": "An added constant may be left out.",
}


def _listed(opening: str, terms: Iterable[Term]) -> Prose:
    parts = listed(list(terms))
    return (opening, *parts, ". ") if parts else ()


def _settings(e: Exercise) -> dict[str, Term]:
    """The numbers that the sheet sets or draws, without those that follow from them."""
    known = dict(e.marker.key.values)
    return {name: known[name] for name in (symbol_name(name) for name, _ in (*e.values, *e.draw))}


def _notation(e: Exercise) -> Prose:
    """The symbols that `Model` brings in, which the student could not know."""
    if not e.density:
        return ()
    key, x = e.general, e.variable or "x"
    sentences = {
        f"The sample is ${x}_1, …, {x}_N$.": e.parameter and e.ask != "fisher",
        f"Call the new draw ${x}_new$.": e.ask == "predictive",
        "Write it as a function of $t$.": e.ask == "mgf",
    }
    text = " ".join(text for text, applies in sentences.items() if applies)
    return (*sentence(text, key.scope), " ") if text else ()


def question(e: Exercise, hints: bool) -> Page:
    key, settings = e.general, _settings(e)
    asked = paragraphs(e.question, key.scope)
    formulas = (part for paragraph in asked for part in paragraph if isinstance(part, Term))
    in_play = And((*formulas, key.term)).free
    own = key.stated[len(key.stated) - len(e.given) :]
    givens = [g for g in key.stated if (g.free & in_play or g in own) and g.free - settings.keys()]
    wishes = [
        UP_TO.get(e.up_to or ""),
        e.digits and f"Give {e.digits} significant digit{'s' * (e.digits > 1)}.",
        e.working and "Each line of your working is marked.",
    ]
    conditions = (
        *_listed("Assume ", givens),
        *_listed("Take ", (Rel("=", Sym(name), value) for name, value in settings.items())),
        *_notation(e),
        " ".join(wish for wish in wishes if isinstance(wish, str)),
    )
    blocks = [*asked, tuple(filter(None, conditions))]
    blocks += [hint(e, number) for number in range(len(e.hints) * hints)]
    return Page("", e.heading, blocks=tuple(filter(None, blocks)))


def hint(e: Exercise, number: int) -> Prose:
    return ("Hint: ", *sentence(e.hints[number], e.general.scope))


def steps(e: Exercise) -> list[Chain]:
    """The sheet's own steps up to the key, each with the judge's verdict."""
    key = e.general
    with field("steps"):
        terms = [read_answer(step, key.scope) for step in e.steps]
    terms += [key.term] * (key.term not in terms[-1:])
    lines = (Line("=", b, (), judge(a, "=", b, key.givens).status) for a, b in pairwise(terms))
    return [Chain(terms[0], tuple(lines))] if e.steps else []


def answer(e: Exercise) -> Chain:
    """The key, taken on to its number if it is one."""
    from mpmath import nstr

    try:
        lines = ending(Rel("=", e.key, e.key), {}) if not is_distribution(e.key) else ()
    except NoValue:
        lines = ()
    if e.digits and lines and lines[-1].relation == "approx":
        lines = (*lines[:-1], Line("approx", read(nstr(evaluate(e.key), e.digits))))
    return Chain(e.key, lines)


def solution(e: Exercise) -> Page:
    key, asked = e.general, question(e, hints=False)
    blocks: list[Block] = [*paragraphs(e.solution, key.scope), *steps(e)]
    if key.derivation:
        blocks += key.derivation.page.blocks
        known = Facts.of(key.stated)
        further = [x for x in key.derivation.givens if x not in key.stated and not known.holds(x)]
        blocks[:0] = filter(None, [_listed("Here ", further)])
    if blocks and not isinstance(blocks[0], Chain):
        blocks[0] = ("Solution. ", *blocks[0])
    elif blocks:
        blocks.insert(0, ("Solution.",))
    closing = "With the numbers, the answer is" if e.marker.key.values else "The answer is"
    return replace(asked, blocks=(*asked.blocks, *blocks, (closing,), answer(e)))
