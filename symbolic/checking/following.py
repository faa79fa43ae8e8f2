"""Following a working: which signs define a name, set up an equation, or make a claim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbolic.checking.cases import Cases
from symbolic.checking.deciding import SECONDS, is_opaque, opaque_part
from symbolic.checking.identities import Identities
from symbolic.checking.judging import judge
from symbolic.checking.names import LIKELIHOODS, Names, head_of
from symbolic.checking.proofs import Givens
from symbolic.checking.solving import Equations, subject, works_out
from symbolic.checking.verdict import Verdict, undecided, unreadable
from symbolic.numeric import Budget, witness
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.compiler import SIGNS
from symbolic.numeric.sampling import space_of
from symbolic.syntax import Chain, Sign, Unreadable, symbol_name
from symbolic.terms.nodes import And, Apply, Bind, Call, Index, Mul, Or, Rel, Sym, Term, call
from symbolic.terms.outcomes import BadInput, Status

DEFINITION, SET_UP, STEP = "a definition", "an equation to solve", "from the last equation"
CASE = "supposed"
CONDITIONAL = re.compile(r"\||\\mid|∣")
LET = re.compile(r"\b(let|define|put|substitut\w+)\W*$", re.IGNORECASE)
UNSOLVED = "It is no identity, and no later line solves it."
IMPOSSIBLE = "No values were found for this case."
VAGUE = "It depends on a case that is stated in words."
LAPSED = "It holds in the case above, and nothing says whether that is still meant."
WORDS = re.compile(r"(\\text\w*\{|[^\W\d_]|[\s.,:;'&}-]|\\\\)*")


@dataclass(frozen=True, repr=False, kw_only=True)
class Link(Verdict):
    """The verdict on one relation sign. `term` is its right side."""

    number: int
    line: int
    left: Term | None
    relation: str
    role: str = ""  # or DEFINITION, CASE, SET_UP or STEP
    opens: bool = False  # it is the first of its chain

    @property
    def right(self) -> Term | None:
        return self.term

    @property
    def is_definition(self) -> bool:
        return self.role in (DEFINITION, CASE)


Judged = tuple[str, Verdict]  # a role, and the verdict


def _has_links(chain: Chain) -> bool:
    return bool(chain.signs) or isinstance(chain.members[0].term, Or) and not chain.opening


def _unread(chain: Chain, i: int) -> Verdict:
    error = chain.members[i + 1].error or (None if i else chain.members[0].error)
    return unreadable(error or BadInput("What comes before this sign cannot be read."))


def _has_differential(term: Term) -> bool:
    return any(isinstance(part, Mul) and Sym("d") in part.children[:-1] for part in term.walk())


def _as_written(chain: Chain) -> Term | None:
    """Its first link, with no name written out."""
    left, right, op = chain.members[0].term, chain.members[1].term, chain.signs[0].op
    return Rel(op, left, right) if left and right and op in SIGNS else None


class Follower:
    def __init__(
        self, text: str, givens: Givens, names: Names, variables: Sequence[str], seconds: float
    ) -> None:
        self.text, self.givens, self.names = text, givens, names
        self.variables = tuple(map(symbol_name, variables))
        self.clock = Budget(0, seconds)
        self.equations = Equations(givens, self._seconds)
        self.cases = Cases(givens, names, self.equations)
        self.mentioned = And(givens).free
        self.shapes = Names()  # the names that are known only up to a factor
        self.slip: Term | None = None  # the last line as written, if it is or rests on a wrong one
        self.judged: list[Judged] = []
        self.unused: dict[int, Verdict] = {}  # set-ups that no step has used, judged as identities

    def _seconds(self) -> float:
        return max(0, min(SECONDS, self.clock.seconds))

    def problem(self, chains: Sequence[Chain]) -> Verdict | None:
        """The first text that belongs to no link and is no remark."""
        for piece in (
            chain.members[0] for chain in chains if not (_has_links(chain) or chain.opening)
        ):
            if not (piece.error and WORDS.fullmatch(self.text, piece.start, piece.end)):
                reason = "This line has no relation sign that joins it to the others."
                return unreadable(piece.error or Unreadable(reason, self.text, piece.start))
        return None

    def links(self, chains: Sequence[Chain]) -> Iterator[Link]:
        later = linked = list(filter(_has_links, chains))
        for place, chain in enumerate(chains):
            later = later[_has_links(chain) :]
            if self.cases.take(chain, chains[place + 1 :], self.mentioned):
                self._suppose(chain)
            elif chain.signs:
                self._follow(chain, later)
            elif _has_links(chain):
                self._conclude(chain)
        for place, verdict in self.unused.items():
            self.judged[place] = "", verdict
        places = ((chain, i) for chain in linked for i in range(len(chain.signs) or 1))
        for number, (at, judged) in enumerate(zip(places, self.judged, strict=True), 1):
            yield self._link(number, *at, *judged)

    def _link(self, number: int, chain: Chain, i: int, role: str, verdict: Verdict) -> Link:
        left = chain.members[i]
        sign = chain.signs[i] if chain.signs else Sign("implies", left.start)
        return Link(
            **vars(replace(verdict, term=chain.members[i + bool(chain.signs)].term)),
            number=number,
            line=self.text.count("\n", 0, sign.position) + 1,
            left=left.term,
            relation=sign.op,
            role=role,
            opens=not i,
        )

    def _suppose(self, chain: Chain) -> None:
        """A case cannot be wrong, unless it gives another value to what the givens fix."""
        is_possible = witness((*self.givens, *self.cases.supposed)) is not None
        supposed = Verdict(Status.PROVED, "Supposed.") if is_possible else undecided(IMPOSSIBLE)
        if _has_links(chain) and not chain.signs:
            self.judged.append((CASE, supposed))
        for i, sign in enumerate(chain.signs):
            left, right = (piece.term for piece in chain.members[i : i + 2])
            if left is None or right is None:
                self.judged.append(("", _unread(chain, i)))
                continue
            self.mentioned |= left.free | right.free
            left, right = map(self.names.written_out, (left, right))
            verdict = judge(left, sign.op, right, self.givens, seconds=self._seconds())
            is_claim = verdict.correct or not is_possible and chain.opening in ("", "let")
            self.judged.append(("", verdict) if is_claim else (CASE, supposed))

    def _unless_special(self, claim: Rel, givens: Givens, judged: Judged) -> Judged:
        """A line is not wrong if it may be meant for a case only."""
        cases = self.cases
        if judged[1].status is not Status.REFUTED:
            return judged
        if cases.is_vague and cases.in_force:
            return "", undecided(VAGUE)
        if cases.lapsed:
            givens, seconds = givens + cases.lapsed, self._seconds()
            if judge(claim.left, claim.op, claim.right, givens, seconds=seconds).correct:
                return "", undecided(LAPSED)
        return judged

    def _conclude(self, chain: Chain) -> None:
        """A line such as "x = 1 or x = 2" is one link."""
        if self.equations.known and (roots := chain.members[0].term):
            self.unused.clear()
            self.judged.append((STEP, self.equations.step(roots, self.givens, chain)))
        else:
            self.judged.append(("", undecided("No equation comes before it.")))

    def _follow(self, chain: Chain, later: Sequence[Chain]) -> None:
        conditions = self.cases.enter(chain)
        label = self._label(chain)
        start = chain.members[0].start
        is_renamed = label in self.names.values and LET.search(self.text, max(0, start - 20), start)
        if label and is_renamed:
            del self.names.values[label]
        terms = [piece.term and self.names.written_out(piece.term) for piece in chain.members]
        is_fresh = label not in self.names.values
        if (
            label
            and is_fresh
            and terms[-1]
            and (unknown := self.equations.unknown(label, terms[-1], chain))
        ):
            terms[0] = unknown
            self.names.define(subject(label), subject(unknown))
        if isinstance(label, Apply) and terms[0] == label.map(self.names.written_out):
            terms[0] = label  # a new function, at a point that has a name
        defines = label is not None and terms[0] == label and self._is_new(label, terms[1])
        givens = self.givens + conditions
        identities, start = Identities(givens, label, self.variables), len(self.judged)
        for i, sign in enumerate(chain.signs):
            left, right = terms[i : i + 2]
            if left is None or right is None:
                judged = "", _unread(chain, i)
                self.unused = dict.fromkeys(self.unused, undecided(UNSOLVED))
            elif not i and (verdict := self._by_shape(chain, left, right, identities)):
                judged = "", verdict
            elif not i and defines and sign.op in ("=", "propto", "sim", "approx"):
                judged = self._definition(left)
            elif self._names_the_end(right, sign.op) and i == len(chain.signs) - 1:
                judged = self._definition(right)
                self.names.define(right, left)
            else:
                if sign.op == "propto":
                    left, right = map(self.shapes.written_out, (left, right))
                claim = Rel(sign.op, left, right)
                judged = self._claim(chain, i, claim, identities, later)
                judged = self._unless_special(claim, givens, judged)
            self.judged.append(judged)
            identities.is_scaled |= sign.op == "propto"
        self.mentioned |= And(tuple(filter(None, terms))).free
        if label:
            self.cases.before_defining(label, conditions)
        self._remember(chain, terms, label, self.judged[start:], later)
        role, verdict = self.judged[start]
        is_astray = verdict.status is Status.REFUTED or role == STEP and self.slip
        self.slip = _as_written(chain) if is_astray and not self.equations.known else None

    def _definition(self, label: Term) -> Judged:
        name = head_of(label)
        if name.replace("'", "") in LIKELIHOODS & set(map(head_of, self.names.values)) - {name}:
            return "", undecided("Nothing says by which symbol this is differentiated.")
        return DEFINITION, Verdict(Status.PROVED, "A definition.")

    def _by_shape(
        self, chain: Chain, left: Term, right: Term, identities: Identities
    ) -> Verdict | None:
        """The first link of a chain about a name that is known up to a factor, or its logarithm."""
        op, piece = chain.signs[0].op, chain.members[0]
        if op == "sim" and CONDITIONAL.search(self.text, piece.start, piece.end):  # mu | D ~ ...
            laws = (x for x in self.shapes.values if isinstance(x, Apply) and x.conditions)
            left = identities.label = {x.args: x for x in laws}.get((left,), left)
        if op not in ("=", "propto", "sim") or (shape := self.shapes.written_out(left)) == left:
            return None
        match left:
            case Sym() | Apply() if head_of(left) in map(head_of, self.shapes.values):
                op = "propto"
            case Call("ln"):
                op = "plus_constant"
            case Bind("derivative", _, _, Call("ln")):
                op = "="
            case _:
                return None
        verdict = identities.judge(shape, op, right, self._seconds())
        density = left.args[0] if isinstance(left, Call) else left
        is_exact = chain.signs[0].op == "=" != op and right.free <= self.mentioned
        if verdict.correct and is_exact and isinstance(density, Apply) and is_opaque(density):
            value = call("exp", right) if op == "plus_constant" else right
            return identities.unless_unnormalised(value, verdict, self._seconds())
        return verdict

    def _label(self, chain: Chain) -> Term | None:
        """Its leading name, which may be a new symbol dressed as s^2, ln L or 1/sigma_N^2."""
        first, second = (piece.term for piece in chain.members[:2])
        if chain.members[0].is_label:
            return first
        if first and second and isinstance(symbol := subject(first), Sym):
            return None if symbol.name in self.mentioned | second.free else first
        return None

    def _claim(
        self, chain: Chain, i: int, statement: Rel, identities: Identities, later: Sequence[Chain]
    ) -> Judged:
        givens, op = identities.givens, statement.op
        verdict = identities.judge(statement.left, op, statement.right, self._seconds())
        if verdict.correct or op not in SIGNS:
            return "", verdict
        if _has_differential(statement) and "d" not in And(givens).free:
            return "", undecided("A line about differentials, such as du, is not checked.")
        if self.equations.sets_up(chain, i, statement, later) and (
            self._has_slipped or is_estimated(statement) or witness((*givens, statement))
        ):
            self.unused[len(self.judged)] = verdict
            return SET_UP, Verdict(Status.PROVED, "An equation to solve.")
        if self._may_be_unfinished(chain, statement, later) and witness((*givens, statement)):
            return SET_UP, undecided(UNSOLVED)
        if self.equations.known:
            step = self.equations.step(statement, givens, chain)
            if step.correct or not (i or works_out(statement)):
                self.unused.clear()
                return STEP, step
        elif not i and self.slip and (line := _as_written(chain)):
            step = judge(self.slip, "implies", line, givens, seconds=self._seconds())
            if step.correct:
                return STEP, step
        if self.shapes.written_out(statement) != statement:
            return "", undecided("It uses a name that is known only up to a factor.")
        return "", verdict

    def _may_be_unfinished(self, chain: Chain, statement: Rel, later: Sequence[Chain]) -> bool:
        """A first equation that is rearranged, and left so, may be a slip or a task half done."""
        is_rearranged = later and later[0].connective and not later[0].members[0].is_label
        is_first = not (self.equations.known or self.slip) and len(chain.signs) == 1
        return bool(is_rearranged and is_first and statement.free) and not works_out(statement)

    @property
    def _has_slipped(self) -> bool:
        """After a slip, an equation with no solution is not a further fault."""
        return any(verdict.status is Status.REFUTED for _, verdict in self.judged)

    def _remember(
        self,
        chain: Chain,
        terms: list[Term | None],
        label: Term | None,
        judged: list[Judged],
        later: Sequence[Chain],
    ) -> None:
        """Later lines rest on what a chain ends with, right or wrong."""
        roles, (first, *_, last) = [role for role, _ in judged], terms
        if None in terms[-2:] or first is None or last is None:
            return
        equals = all(sign.op == "=" for sign in chain.signs)
        is_shape = not equals and {sign.op for sign in chain.signs} <= {"=", "propto"}
        if label and is_shape and not opaque_part(last):
            self.shapes.define(label, last)
        is_declared = isinstance(label, Sym) and label.name in And(self.givens).free
        is_named = roles[0] == DEFINITION or label in self.names.values
        if label and is_named and equals and not is_declared and roles[0] not in (SET_UP, STEP):
            ends_otherwise = len(roles) > 1 and roles[-1] in (SET_UP, DEFINITION)
            self.names.define(label, ends_otherwise and terms[-2] or last)
        places = [i for i, role in enumerate(roles) if role in (SET_UP, STEP)]
        if not places and roles[0] == DEFINITION and (is_declared or subject(first) != first):
            if equals and isinstance(subject(first), Sym):
                self.equations.assume(Rel("=", first, last), first.free)
            return
        is_wrong = any(verdict.status is Status.REFUTED for _, verdict in judged)
        if is_wrong and equals and not places and (written := chain.members[0].term) != first:
            self.names.define(written or first, last)  # ln L, worked out wrongly from L
        if not places and is_wrong and later and later[0].connective:
            places = [0]
        if places and (left := terms[i := places[0]]) and (right := terms[i + 1]):
            if is_wrong:
                self.equations.forget()
            if chain.signs[i].op in SIGNS:
                equation = Rel(chain.signs[i].op, left, last if equals else right)
                self.equations.assume(equation, equation.free, roles[i] == STEP and not is_wrong)

    def _is_new(self, label: Term, value: Term | None) -> bool:
        """Whether nothing has a claim on a leading name: no given, equation or use in its value."""
        if not isinstance(label, Sym | Index):
            return not any(label.key in given.key for given in self.givens)
        name = min(label.children[0].free if label.children else label.free)
        in_use = self.equations.free | self.cases.unknowns | (value.free if value else frozenset())
        return name not in in_use and name not in space_of(self.givens).plan.solved

    def _names_the_end(self, term: Term, op: str) -> bool:
        is_name = isinstance(term, Apply) and is_opaque(term)
        return op == "=" and is_name and not any(term.key in given.key for given in self.givens)
