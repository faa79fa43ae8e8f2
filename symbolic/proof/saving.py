"""Proofs as JSON. Loading one runs each of its rules through the kernel again.

The file lists `objects`, each a type and its fields; an integer in `{"ref": n}` is an earlier one.
"""

import json
from collections.abc import Iterable
from dataclasses import fields
from fractions import Fraction
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from symbolic.kernel import RULES, Refusal, Rule, Theorem
from symbolic.present.page import Cite
from symbolic.proof.derivation import Claim, Derivation, Display, Step
from symbolic.proof.errors import WrongLine
from symbolic.syntax import latex
from symbolic.terms.nodes import NODES, Term
from symbolic.terms.outcomes import BadInput

FORMAT, VERSION = "derivations-proof", 1
MOST_CHARACTERS = 50_000_000
MOST_TERM_SIZE = 200_000  # characters of one term's spelling
MOST_SPELLING = 400_000_000  # of all the terms together
RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Derivation, Display, Step, Claim, Cite)}
MAKERS: dict[str, Any] = {**NODES, **RECORDS, "Theorem": Theorem} | {
    f"rule {name}": kind for name, kind in RULES.items()
}


def _taken_apart(item: Any) -> tuple[str, list[Any]]:
    if isinstance(item, Theorem):
        return "Theorem", [item.givens, item.rule, item.using]
    if isinstance(item, Rule):
        return f"rule {type(item).__name__}", item.fields()
    if isinstance(item, Term):
        return type(item).__name__, item.fields()
    kind = Derivation if isinstance(item, Derivation) else type(item)
    return kind.__name__, [getattr(item, field.name) for field in fields(kind)]


def dumps(derivations: Iterable[Derivation]) -> str:
    objects: list[list[Any]] = []
    numbers: dict[Any, int] = {}

    def encode(item: Any) -> Any:
        if item is None or isinstance(item, str | int):
            return item
        if isinstance(item, tuple):
            return list(map(encode, item))
        if isinstance(item, frozenset):
            return {"set": sorted(item)}
        if isinstance(item, Fraction):
            return {"number": [item.numerator, item.denominator]}
        if item not in numbers:
            kind, values = _taken_apart(item)
            objects.append([kind, *map(encode, values)])
            numbers[item] = len(objects) - 1
        return {"ref": numbers[item]}

    def summary(derivation: Derivation) -> dict[str, Any]:
        """For other programs to read. Loading uses only the `ref`."""
        for theorem in derivation.theorems():  # premises first, which keeps the recursion shallow
            encode(theorem)
        return encode(derivation) | {
            "id": derivation.id,
            "title": derivation.title,
            "givens": list(map(latex, derivation.givens)),
            "statements": list(map(latex, derivation.page.statements)),
            "steps": [
                {"statement": latex(step.statement), "reason": step.reason, "status": step.status}
                for step in derivation.steps
            ],
            "axioms": derivation.axioms,
        }

    summaries = list(map(summary, derivations))
    head = json.dumps({"format": FORMAT, "version": VERSION, "derivations": summaries}, indent=1)
    rows = ",\n".join(json.dumps(row, separators=(",", ":")) for row in objects)
    return f'{head[:-2]},\n "objects": [\n{rows}\n]}}\n'


def loads(text: str) -> list[Derivation]:
    if len(text) > MOST_CHARACTERS:
        raise BadInput(f"A saved proof may have at most {MOST_CHARACTERS:,} characters.")
    objects: list[Any] = []

    def decode(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(decode, value))
            case {"ref": int(n)}:
                return objects[n]
            case {"set": list(names)}:
                return frozenset(map(str, names))
            case {"number": [int(numerator), int(denominator)]} if numerator >= 0 < denominator:
                return Fraction(numerator, denominator)
            case None | str() | int():
                return value
        raise ValueError("an unknown value")

    try:
        saved = json.loads(text)
        if saved["format"] != FORMAT or saved["version"] != VERSION:
            raise BadInput(f"This is not a saved proof of version {VERSION}.")
        spelling = 0
        for kind, *values in saved["objects"]:
            arguments = decode(values)
            objects.append(made := MAKERS[kind](*_typed(MAKERS[kind], arguments)))
            spelling += (size := len(made.key) if isinstance(made, Term) else 0)
            if size > MOST_TERM_SIZE or spelling > MOST_SPELLING:
                raise BadInput(f"Object {len(objects) - 1} of the saved proof is too large.")
            if isinstance(made, Derivation) and not made.is_coherent():
                raise Refusal("its page does not say what its theorems do")
        derivations = [decode(summary) for summary in saved["derivations"]]
        return [_typed_as(derivation, Derivation) for derivation in derivations]
    except Refusal as refusal:
        raise WrongLine(
            f"The saved proof does not replay at object {len(objects)}: {refusal}."
        ) from None
    except BadInput:
        raise
    except json.JSONDecodeError as error:
        raise BadInput(f"This is not JSON: {error}.") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise BadInput(f"The saved proof is damaged at object {len(objects)}.") from None


def _typed(maker: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments, if each has the type that its field declares."""
    hints = _hints(maker)
    return tuple(_typed_as(value, hint) for value, hint in zip(arguments, hints, strict=False))


@cache
def _hints(maker: Any) -> list[Any]:
    hints = get_type_hints(maker)
    names = ("givens", "rule", "using") if maker is Theorem else maker.__match_args__
    return [hints[name] for name in names]


def _typed_as(value: Any, hint: Any) -> Any:
    if not _fits(value, hint):
        raise TypeError
    return value


def _fits(value: Any, hint: Any) -> bool:
    kind, args = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, option) for option in args)
    if kind is tuple and isinstance(value, tuple):
        wanted = args[:1] * len(value) if args[-1:] == (...,) else args
        return len(wanted) == len(value) and all(map(_fits, value, wanted))
    return isinstance(value, kind)
