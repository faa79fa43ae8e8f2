"""One test for each shortcut by which a library could seem proved without being so."""

import json
from pathlib import Path

import pytest
from flint import arb

from derivations import catalogue, dirichlet
from symbolic.kernel import Axiom, Refusal
from symbolic.kernel.axioms import FORMULAS
from symbolic.kernel.theorem import is_provisional
from symbolic.numeric import examine
from symbolic.present import Cite, render
from symbolic.proof import WrongLine, dumps, loads, prove, verify, with_lemmas
from symbolic.syntax import plain
from symbolic.terms.binding import places, replace_at
from symbolic.terms.nodes import Add, Neg, Pow, Rel

FAMILIES = list(catalogue.FAMILIES)


@pytest.fixture(scope="module")
def library():
    return with_lemmas(map(catalogue.get, catalogue.IDS))


def test_every_step_of_every_result_is_proved(library):
    assert len(catalogue.IDS) == 67
    assert {step.status for derivation in library for step in derivation.steps} == {"proved"}
    assert all(derivation.is_coherent() for derivation in library)


def test_the_axioms_are_these():
    assert [axiom.value for axiom in Axiom] == [
        "finite sums and products",
        "peeling off the last coordinate",
        "linearity and splitting of integrals and series",
        "monotone substitution",
        "the fundamental theorem of calculus",
        "Tonelli's theorem",
        "Euler's integral for the gamma function",
        "the bound ln t <= t - 1",
        "linearity of expectation, and independence",
        "differentiating under the integral by an exponent",
        "the exponential, negative binomial, logarithmic and zeta series",
        "the gamma function at 1/2 and 1, and its reflection and duplication",
        "the first-derivative test",
    ]
    assert list(FORMULAS) == [
        *("euler", "log_bound", "strict_log_bound", "exponential_series"),
        *("negative_binomial_series", "logarithmic_series", "zeta_series"),
        *("reflection", "duplication"),
    ]


def test_the_hard_lemmas_rest_on_general_axioms():
    assert catalogue.get("binomial.theorem").axioms == (Axiom.FINITE_SUMS,)
    assert set(catalogue.get("multinomial.theorem").axioms) == {Axiom.FINITE_SUMS, Axiom.PEELING}
    beta = {Axiom.EULER, Axiom.LINEARITY, Axiom.SUBSTITUTION, Axiom.TONELLI}
    assert set(catalogue.get("beta.integral").axioms) == beta
    assert set(dirichlet.integral().axioms) == beta | {Axiom.FINITE_SUMS, Axiom.PEELING}


def test_the_theorem_is_the_printed_statement_with_the_size_free(library):
    for derivation in library:
        for claim in derivation.claims:
            assert claim.theorem.statement == claim.statement
            assert not is_provisional(claim.statement)
            # Anything more that it assumes is printed before the statement.
            extra = set(claim.theorem.givens) - set(derivation.givens)
            assert len(extra) <= any(
                word in derivation.page.claim for word in (" implies", " exactly when")
            )
        family, name = derivation.id.split(".")
        if family in ("categorical", "multinomial", "dirichlet") and not name.endswith("_case"):
            assert "K ∈ ℕ" in map(plain, derivation.theorem.givens)
            assert not any(plain(given).startswith("K =") for given in derivation.givens)


def test_the_pages_and_their_hypotheses_are_those_that_were_read(library):
    """After a change, write the new text to this file, and read the difference."""
    golden = Path(__file__).with_name("booklet.txt").read_text(encoding="utf-8")
    assert render([derivation.page for derivation in library], columns=100) == golden


def test_a_reason_cites_only_what_its_step_rests_on(library):
    by_id, citations = {derivation.id: derivation for derivation in library}, 0
    for derivation in library:
        for step in derivation.steps:
            premises, waiting = set(), [step.theorem]
            while waiting:
                premises.add(theorem := waiting.pop())
                waiting += set(theorem.premises) - premises
            for cite in (part for part in step.why if isinstance(part, Cite)):
                assert by_id[cite.id].theorem in premises
                citations += 1
    assert citations > 60


def mutants(term):
    """With the last sign changed, and with the last exponent raised by one."""
    found = list(places(term))[::-1]
    sums = ((p, Add((*t.terms[:-1], Neg(t.terms[-1])))) for p, t in found if isinstance(t, Add))
    yield replace_at(term, *next(sums, ((), Neg(term) if term.free else term + 1)))
    for path, power in [(p, t) for p, t in found if isinstance(t, Pow)][:1]:
        yield replace_at(term, path, power.base ** (power.exponent + 1))


@pytest.mark.parametrize("family", FAMILIES + ["lemma"])
def test_a_changed_sign_or_exponent_is_refused(library, family):
    steps = [s for d in library if d.id.startswith(f"{family}.") for s in d.steps]
    refused = accepted = 0
    for step in (step for step in steps if isinstance(step.statement, Rel)):
        true, helps = step.statement, [step.theorem] * (not is_provisional(step.statement))
        for mutant in mutants(true.right):
            claim = Rel(true.op, true.left, mutant)
            try:
                prove(claim, step.theorem.givens, helps, depth=0)
            except Refusal:
                refused += 1
            else:  # it may be the same thing, as 1^2 is
                accepted += 1
                assert examine(claim, step.givens, 6, real=arb).status == "tested", plain(claim)
    assert refused > 5 * accepted


@pytest.mark.parametrize("id", ["bernoulli.entropy", "beta.variance", "dirichlet.mean"])
def test_a_proof_does_not_replay_with_a_hypothesis_turned_round(id):
    derivation = catalogue.get(id)
    text = dumps([derivation])
    rows = json.loads(text)["objects"]
    [top] = [row for row in rows if row[0] == "Derivation" and id in row]

    def turned(n):
        kind, *fields = rows[n]
        if kind == "Rel" and fields[0] != "=":
            yield n, [kind, fields[0], fields[2], fields[1]]
        elif kind == "Member":
            yield n, ["Rel", "=", fields[0], fields[0]]
        elif kind in ("And", "Bind"):
            for part in fields[-1] if kind == "And" else fields[-1:]:
                yield from turned(part["ref"])

    changes = [change for hypothesis in top[1] for change in turned(hypothesis["ref"])]
    assert len(changes) >= 2
    for n, row in changes:
        with pytest.raises(WrongLine):
            loads(json.dumps(json.loads(text) | {"objects": [*rows[:n], row, *rows[n + 1 :]]}))


@pytest.mark.parametrize("family", FAMILIES + ["lemma"])
def test_each_proof_replays_and_each_step_holds_for_numbers(library, family):
    for derivation in (d for d in library if d.id.startswith(f"{family}.")):
        report = verify(derivation, points=1)
        assert report.status == "proved", derivation.id
        assert {finding.status for finding in report.findings} == {"tested"}
