"""Every question in the files beside this one: the answer is right and proved, or is refused."""

import pytest

from symbolic import CannotDerive
from symbolic.kernel import Facts
from symbolic.numeric import examine
from symbolic.tactics import proposing
from symbolic.terms.nodes import Rel
from tests.tactics.questions import questions

ANSWERED = [question for question in questions() if not question.is_refused]
REFUSED = [question for question in questions() if question.is_refused]


@pytest.fixture(autouse=True)
def without_sympy(monkeypatch):
    monkeypatch.setattr(proposing, "_proposed", lambda term, givens: None)


@pytest.mark.parametrize("question", ANSWERED, ids=str)
def test_the_answer_is_the_textbook_value_and_is_proved(question):
    derivation = question.derive()
    assert {step.status for step in derivation.steps} == {"proved"}
    assert derivation.is_coherent()
    same = Rel("=", derivation.term, question.expected(derivation))
    if not Facts.of(derivation.givens).holds(same):
        assert examine(same, derivation.givens, effort=6).status == "tested"


@pytest.mark.parametrize("question", REFUSED, ids=str)
def test_the_refusal_gives_the_reason(question):
    with pytest.raises(CannotDerive) as refusal:
        question.derive()
    assert question.answer in str(refusal.value)
