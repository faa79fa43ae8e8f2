"""Whether a relation that fails is an error, or could have been meant in some innocent way."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symbolic.checking.documents.context import Context, is_gloss
from symbolic.checking.documents.definitions import Definition, head, is_name, named
from symbolic.checking.documents.notation import SIZE
from symbolic.checking.documents.probing import fails, holds, probe
from symbolic.checking.documents.report import Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.documents.slips import slip
from symbolic.numeric import Budget
from symbolic.numeric.plan import roles
from symbolic.syntax import plain
from symbolic.syntax.names import parts
from symbolic.syntax.vocabulary import ESTIMATES, QUANTITIES
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import Apply, Bind, Call, Index, Num, Rel, Sym, Term

if TYPE_CHECKING:
    from symbolic.checking.documents.deciding import Attempt

SMALLEST = 9  # nodes in a lone equation whose nearness to an identity is no accident
_DIFFERENTIAL = re.compile(
    r"(?<![\\a-zA-Z])d\}? ?(?:\\[a-zA-Z]|[a-zA-Z])|\\partial|\\Delta|\\delta"
)

_EQUATION = unchecked(Why.CONDITION, "It may be an equation that holds for some values only.")
_REDEFINED = unchecked(Why.DEFINITION, "It may give the name a new meaning.")


def doubt(context: Context, relation: Relation, attempt: Attempt) -> Outcome | None:
    """The reason not to call it wrong, if there is one."""
    if reason := _misread(relation, attempt) or _unreliable(relation, attempt):
        return reason
    if attempt.sense.varying:
        return _proportion_doubt(context, relation, attempt)
    loose = _loose_ends(attempt)
    if (
        loose
        and (relation.is_naming or not relation.is_step)
        and not _is_theorem(relation, attempt)
    ):
        return _depends_on(loose) if all(side.free for side in relation.sides) else _EQUATION
    needs_slip = (
        bool(loose) or not fails(attempt.finding) or _is_special(context, relation, attempt)
    )
    if _restates(relation, attempt):
        if relation.starts_afresh and not _is_theorem(relation, attempt):
            return _REDEFINED
        if not _is_one_thing(relation, attempt):
            return _REDEFINED
        needs_slip = True
    elif attempt.claim.op != "=":
        if relation.is_first and (len(relation.statement.members) == 2 or relation.is_demanded):
            return _EQUATION
    elif not relation.is_step and attempt.claim.free and not _works_out(relation):
        size = sum(1 for _ in attempt.claim.walk())
        if relation.is_demanded or size < SMALLEST or not all(s.free for s in relation.sides):
            return _EQUATION
        needs_slip = True
    elif relation.sign.relation == "!" or relation.is_first and relation.is_demanded:
        needs_slip = True
    if needs_slip and not slip(attempt.claim, attempt.givens, slight=True):
        if not all(side.free for side in relation.sides):
            return _EQUATION
        return _depends_on(loose) if loose else _EQUATION
    return None


def _proportion_doubt(context: Context, relation: Relation, attempt: Attempt) -> Outcome | None:
    if attempt.sense.is_guess:
        return unchecked(Why.UNKNOWN, "Nothing says which symbol is the variable.")
    if new := sorted(attempt.form.lopsided[1]):
        return _depends_on(new)
    is_unsure = relation.is_naming or not fails(attempt.finding)
    return _EQUATION if is_unsure or _has_marked_symbol(context, relation, attempt) else None


def _depends_on(names: list[Term]) -> Outcome:
    return unchecked(
        Why.UNKNOWN, f"It depends on the meaning of {', '.join(map(plain, names[:3]))}."
    )


def _misread(relation: Relation, attempt: Attempt) -> Outcome | None:
    """Notation that does not mean what arithmetic with real numbers makes of it."""
    claim = attempt.claim
    if relation.sign.relation == "approx" and claim.free:
        return unchecked(Why.APPROXIMATE, "An approximation has no stated error.")
    if relation.is_disowned:
        return unchecked(Why.CONDITION, "The text may be showing a mistake on purpose.")
    cut = relation.statement.chain.cut & {relation.number, relation.number + 1}
    if cut or any(member.is_guess for member in relation.members):
        return unchecked(Why.UNREADABLE, "It can be read in more than one way.")
    scalars = claim.free - roles([claim]).counters - roles([claim]).vectors
    odd = scalars & {"i", "I"}
    odd |= {"d"} & scalars if _DIFFERENTIAL.search(relation.text) else set()
    for part in claim.walk():
        if isinstance(part, Bind) and part.op in ("sum", "product") and SIZE in part.domain.free:
            odd |= {part.variable.name} - set("ijkln")
    return _depends_on(list(map(Sym, sorted(odd)))) if odd else None


def _unreliable(relation: Relation, attempt: Attempt) -> Outcome | None:
    """Only what this section says in general can convict."""
    here = relation.statement
    for definition in attempt.form.used:
        origin = definition.origin
        is_foreign = origin is not None and origin.section != here.section
        is_passing = definition.is_special_value and not _is_theorem(relation, attempt)
        is_later = origin is not None and origin.order > here.order and not is_gloss(origin, here)
        is_reused = is_later and not definition.is_decorated
        if definition.is_custom or is_foreign or is_passing or is_reused:
            return _depends_on([definition.name])
    unknown = [
        part
        for binder in attempt.claim.walk()
        if isinstance(binder, Bind)
        for part in binder.body.walk()
        if isinstance(part, Apply) and binder.variable.name in part.free
    ]
    lopsided = [x for side in attempt.form.lopsided for x in side if not isinstance(x, Sym)]
    return _depends_on(unknown + lopsided) if unknown or lopsided else None


def _loose_ends(attempt: Attempt) -> list[Term]:
    """The symbols on which one side depends, and the other does not."""
    loose = []
    for side, names in zip(attempt.claim.children, attempt.form.lopsided, strict=True):
        for name in sorted(names):
            twin = {head(name): Sym(head(name) + "'")}
            givens = (*attempt.givens, *(substitute(given, twin) for given in attempt.givens))
            if not holds(probe(Rel("=", side, substitute(side, twin)), givens, Budget(300_000), 3)):
                loose.append(name)
    return loose


def _is_special(context: Context, relation: Relation, attempt: Attempt) -> bool:
    """Whether its symbols may obey an equation that we do not know, or terms were dropped."""
    is_unsure = relation.is_approximate or attempt.sense.is_guess
    has_functions = "Apply(" in attempt.form.claim.key
    return is_unsure or has_functions or _has_marked_symbol(context, relation, attempt)


def _has_marked_symbol(context: Context, relation: Relation, attempt: Attempt) -> bool:
    """Like an estimate that is not defined in symbols."""
    for name in attempt.form.claim.free:
        known = parts(name)
        is_marked = known.accents or known.subscript in ESTIMATES or known.primes
        if is_marked and not context.definitions.near([name], relation.statement):
            return True
    return False


def _own(relation: Relation, attempt: Attempt) -> list[Definition]:
    """The earlier statements about the name that stands alone on one side."""
    own = [name for side in relation.sides if (name := named(side))] if relation.is_naming else []
    return [d for d in attempt.form.used if any(d.at(name) is not None for name in own)]


def _restates(relation: Relation, attempt: Attempt) -> bool:
    """Whether it has the left side of an earlier display, and so may redefine it."""
    for definition in _own(relation, attempt):
        origin = definition.origin
        written = [member.term for member in origin.members] if origin else relation.sides
        is_plain = isinstance(definition.name, Sym | Index) and not definition.is_decorated
        if origin and (is_plain or any(side in written for side in relation.sides if named(side))):
            return True
        if origin and any(is_name(side) for side in relation.sides):
            return True
    return False


def _is_one_thing(relation: Relation, attempt: Attempt) -> bool:
    """Whether the name is too particular to be used twice, unlike y or f(x)."""
    name = _own(relation, attempt)[0].name
    known = parts(head(name))
    is_marked = known.accents or known.subscript or known.superscript or known.primes
    is_quantity = isinstance(name, Bind) or known.stem in QUANTITIES or len(known.stem) > 1
    is_conditional = isinstance(name, Apply) and bool(name.conditions)
    return bool(is_marked or is_quantity or is_conditional or _is_theorem(relation, attempt))


def _is_theorem(relation: Relation, attempt: Attempt) -> bool:
    """Whether this calculation sets out to prove the display before it."""
    here = relation.statement
    origins = [definition.origin for definition in _own(relation, attempt)]
    is_next = any(o and o.is_displayed and o.previous_display is None for o in origins)
    return is_next and len(here.members) > 2 and not relation.starts_afresh


def _works_out(relation: Relation) -> bool:
    """Whether one side is a sum, an integral or a derivative, and the other its value."""
    if relation.is_naming:
        return True
    left, right = relation.sides
    has_work = any(
        isinstance(part, Bind) or isinstance(part, Call) and len(part.args) > 2
        for part in left.walk()
    )
    return has_work and not (isinstance(right, Num) and left.free and relation.is_demanded)
