"""Just enough arithmetic to compare the ends of ranges and to count the terms that dots hide."""

from collections import defaultdict
from fractions import Fraction

from symbolic.terms.nodes import ONE, ZERO, Add, Mul, Neg, Num, Term, lift

Linear = dict[Term, Fraction]  # the coefficient of each atom; that of ONE is the constant


def linear(term: Term) -> Linear:
    form: Linear = defaultdict(Fraction)
    pending = [(term, Fraction(1))]
    while pending:
        part, scale = pending.pop()
        match part:
            case Num(value):
                form[ONE] += scale * value
            case Neg(operand):
                pending.append((operand, -scale))
            case Add(terms):
                pending += [(inner, scale) for inner in reversed(terms)]
            case Mul((Num(value), factor)):
                pending.append((factor, scale * value))
            case _:
                form[part] += scale
    return {atom: coefficient for atom, coefficient in form.items() if coefficient}


def offset(start: Term, end: Term) -> Fraction | None:
    """`end - start`, if that is a number."""
    form = linear(Add((end, Neg(start))))
    return form.get(ONE, Fraction(0)) if form.keys() <= {ONE} else None


def written(form: Linear) -> Term:
    """The form as a term, with the constant last."""
    terms = []
    for atom, coefficient in sorted(form.items(), key=lambda item: item[0] == ONE):
        size = lift(abs(coefficient))
        term = size if atom == ONE else atom if size == ONE else Mul((size, atom))
        if coefficient:
            terms.append(term if coefficient > 0 else Neg(term))
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO
