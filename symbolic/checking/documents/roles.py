"""What an author means by a relation sign, as far as its place and the words around it tell."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from symbolic.checking.documents.context import ORDERS
from symbolic.checking.documents.definitions import named
from symbolic.checking.documents.displays import Sign
from symbolic.checking.documents.reading import Member
from symbolic.checking.documents.statements import EQUALS, Statement
from symbolic.terms.nodes import Index, Rel, Sym, Term, Tuple


def _cue(stems: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(stems.split()).replace('_', ' ')})")


_DEMANDS = _cue(
    r"""solv set(?:ting|s)?\b equat(?:e|ing) condition requir must\b constrain satisf suppos assum
    if\b iff\b when whenever unless provided zero\b vanish root stationary such_that subject
    need want wish demand impos boundary hypothes null\b find\b determin intersect break.even
    equilibri fixed_point steady balance choos equation\b
    equations\b system (?:where|with|which)\W*$"""
)
_APPROXIMATIONS = _cue(
    r"""approx neglect ignor drop omit discard asymptot stirling taylor large\b small\b leading
    (?:first|second|lowest).order up_to const roughly limit\b proportion absorb irrelevant
    terms?_(?:in|that|involv|contain|depend) keep focus not_depend independent_of
    (?:about|around|near)\b tends? as_\$"""
)
_WARNINGS = _cue(
    r"""wrong incorrect mistak false\b fallac erroneous tempt not_true not_hold disprove
    counterexample contradict absurd spot_the find_the_error naive"""
)
_QUALIFIES = re.compile(r"\W*(where|up to|for|as|since|if|when|in|to|here|we)\b")
_FRESH_STARTS = _cue(
    r"""let\b defin denot consider now\b instead new\b another other case if\b for_\$ with_\$
    when suppos assum take\b taking put\b set(?:ting)?\b replac example similarly likewise
    alternativ updat next\b second\b under\b"""
)


@dataclass
class Relation:
    """One sign of a statement, with the members on its two sides."""

    statement: Statement
    number: int

    @property
    def sign(self) -> Sign:
        return self.statement.chain.signs[self.number]

    @property
    def members(self) -> list[Member]:
        return self.statement.members[self.number : self.number + 2]

    @cached_property
    def sides(self) -> list[Term]:
        return [member.term for member in self.members if member.term]

    @property
    def claim(self) -> Rel:
        relation = self.sign.relation
        return Rel("=" if relation in ("!", "approx") else relation, *self.sides)

    @property
    def text(self) -> str:
        return " ".join(member.text for member in self.members)

    @property
    def words(self) -> str:
        return f"{self.statement.lead} {self.statement.remarks}"

    @property
    def is_first(self) -> bool:
        return self.number == 0 and bool(self.statement.chain.members[0])

    @property
    def is_range(self) -> bool:
        """Like 0 < x < 1, or k = 1, ..., K."""
        if any(isinstance(x, Tuple) or x.key.startswith("Bind('vector") for x in self.sides):
            return True
        statement = self.statement
        is_bound = all(sign.relation in ORDERS for sign in statement.chain.signs)
        left, right = self.sides
        is_bare = any(isinstance(x, Sym | Index) for x in self.sides)
        return (
            is_bound and is_bare and left.free.isdisjoint(right.free) and not statement.is_announced
        )

    @property
    def is_naming(self) -> bool:
        """Whether one side is only a name, so that it may be a definition."""
        left, right = map(named, self.sides)
        return bool(left or right and self.is_first)

    @property
    def is_step(self) -> bool:
        """Whether it stands in a calculation, where each member is a new form of the last."""
        signs = self.statement.chain.signs
        if self.is_first:
            follower = self.statement.members[2].term if len(signs) > 1 else None
            return bool(follower and follower.free and signs[1].relation in EQUALS)
        return True

    @property
    def is_identity(self) -> bool:
        """A step that does not end in a number, as an equation to be solved would."""
        return self.is_step and all(side.free for side in self.sides)

    @property
    def is_demanded(self) -> bool:
        said = (self.statement.lead, self.statement.remarks)
        return self.sign.relation == "!" or any(map(_DEMANDS.search, said))

    @property
    def is_approximate(self) -> bool:
        statement = self.statement
        is_rough = any(sign.relation in ("approx", "to", "sim") for sign in statement.chain.signs)
        sequel = f" {statement.sequel}" * bool(_QUALIFIES.match(statement.sequel))
        return is_rough or bool(_APPROXIMATIONS.search(self.words + sequel))

    @property
    def is_disowned(self) -> bool:
        """Whether the author shows it as a mistake."""
        return bool(_WARNINGS.search(f"{self.words} {self.statement.sequel}"))

    @property
    def starts_afresh(self) -> bool:
        return bool(_FRESH_STARTS.search(self.statement.lead))
