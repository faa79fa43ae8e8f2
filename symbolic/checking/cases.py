"""What a working supposes along the way, as in "If a = b: ..." or "Let n = 1"."""

from collections.abc import Sequence

from symbolic.checking.deciding import opaque_part
from symbolic.checking.names import Names
from symbolic.checking.proofs import Givens
from symbolic.checking.solving import Equations
from symbolic.numeric import witness
from symbolic.syntax import Chain, is_statement
from symbolic.terms.nodes import And, Index, Rel, Sym, Term


def _pins(chain: Chain, known: frozenset[str]) -> bool:
    """Whether it gives a number to symbols that are in play, as a = b = 1 does."""
    *symbols, value = (piece.term for piece in chain.members)
    is_equation = {sign.op for sign in chain.signs} == {"="}
    are_known = all(isinstance(x, Sym | Index) and x.free <= known for x in symbols)
    return is_equation and are_known and value is not None and not value.free


class Cases:
    """The latest case, and the values that names were given under a condition."""

    def __init__(self, givens: Givens, names: Names, equations: Equations) -> None:
        self.givens, self.names, self.equations = givens, names, equations
        self.latest: Givens = ()
        self.standing: Givens = ()  # earlier ones that last
        self.displaced: Givens = ()  # those of them whose symbols a later case took up
        self.is_vague = False  # part of the case is in words, such as "n is even"
        self.in_force = False  # or else nothing says whether it is still meant
        self.lasts = False  # "Let" holds until further notice, and "If" for one argument
        self.is_opening = False  # the last chain was part of the case
        self.special: dict[Term, tuple[Givens, Term | None]] = {}  # with the general value

    def take(self, chain: Chain, later: Sequence[Chain], known: frozenset[str]) -> bool:
        """Whether the chain is a case, or a further part of one. It is then supposed."""
        joint = later[0].joint if later else ""
        is_heading = next((x.joint for x in later if x.joint not in (",", "and")), "") == ":"
        statement = chain.statement.term if chain.statement else None
        statement = statement and self.names.written_out(statement)
        pins = _pins(chain, known - {x.name for x in self.names.values if isinstance(x, Sym)})
        goes_on = self.is_opening and (
            chain.joint == "and" or chain.joint == "," and pins and bool(self.lasts or joint)
        )
        is_double = len(chain.signs) > 1 and not (self.equations.known or chain.connective)
        is_marked = bool(chain.opening) or is_heading or is_double
        opens = chain.opening in ("if", "suppose") or pins and is_marked
        is_result = pins and not (chain.opening and joint) and self._solves(statement)
        defines = statement and opaque_part(statement)  # as "If E[x] = a/(a + b)" does
        if not (opens or goes_on) or is_result or defines:
            self.in_force &= bool(self.lasts or self.is_opening or chain.joint or chain.connective)
            self.is_opening = False
            return False
        if not goes_on:
            self.standing += self.latest if self.lasts else ()
            self.latest, self.is_vague, self.in_force, self.is_opening = (), False, True, True
            self.lasts = chain.opening != "if" and not is_heading
        if statement and is_statement(statement):
            self._add(statement)
        else:
            self.is_vague = True
        return True

    def _solves(self, pin: Term | None) -> bool:
        """Whether it fixes the one symbol that the equation being solved leaves free."""
        if not (pin and self.equations.known):
            return False
        equation = self.equations.known[-1]
        is_solved = len(equation.free) == 1 and isinstance(equation.children[0], Sym)
        return not is_solved and equation.free - And(self.supposed).free == pin.free

    def _add(self, statement: Term) -> None:
        displaced = tuple(x for x in self.standing if x.free & statement.free)
        self.standing = tuple(x for x in self.standing if x not in displaced)
        self.displaced = displaced or self.displaced
        self.latest += (statement,)

    @property
    def supposed(self) -> Givens:
        return self.standing + (self.latest if self.in_force else ())

    @property
    def lapsed(self) -> Givens:
        """What was supposed before, and may or may not still be meant."""
        return self.displaced if self.in_force else self.latest

    @property
    def unknowns(self) -> frozenset[str]:
        """The symbols that a supposed equation constrains, so that no line may define them."""
        unsolved = (x for x in self.lapsed if isinstance(x, Rel) and x.left.children)
        equations = (x for x in (*self.supposed, *unsolved) if isinstance(x, Rel) and x.op == "=")
        return And(tuple(equations)).free

    def enter(self, chain: Chain) -> Givens:
        """The conditions of a chain. Values that were found under other ones are dropped."""
        conditions = self.supposed
        if chain.condition and chain.condition.term and is_statement(chain.condition.term):
            conditions += (chain.condition.term,)
        for label, (theirs, general) in list(self.special.items()):
            if set(theirs) <= set(conditions):
                continue
            if general is not None:
                self.names.define(label, general)
            elif witness((*self.givens, *theirs, *conditions)) is None:
                self.names.values.pop(label, None)
            else:
                continue
            del self.special[label]
        return conditions

    def before_defining(self, label: Term, conditions: Givens) -> None:
        if conditions and label not in self.special:
            self.special[label] = conditions, self.names.values.get(label)
