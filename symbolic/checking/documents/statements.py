"""The chains of a section, each with its part in the argument, as the text tells it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symbolic.checking.documents.definitions import named
from symbolic.checking.documents.displays import ARROWS, Chain, chains
from symbolic.checking.documents.passages import Passage
from symbolic.checking.documents.reading import Member, Reader
from symbolic.checking.documents.tokens import Place, spell
from symbolic.syntax import Scope
from symbolic.terms.nodes import Term, Tuple

EQUALS = ("=", ":=", "!")
LONGEST_GLOSS = 6  # formulas after "where"
LONGEST_PROOF = 60  # passages that a theorem or an assumption reaches over

_TEXT = re.compile(r"\\(?:text\w*|mbox)\{([^{}]*)\}")
_GLOSS = re.compile(r"\W*(where|with|for|here|in which|if|provided|when)\b")
_PROOF = re.compile(r"\b(proof|derivation|solution) ?[.:]")
_INTRODUCTION = re.compile(r"\b(where|let|defin|consider|suppos|assum|denot|with\b|if\b)")
_ASSUMPTION = re.compile(r"\b(let|suppose( that)?|assume( that)?)( \$|$)")
_CASE = re.compile(r"\b(if|when|for|case) \$")
_CONSEQUENCE = re.compile(
    r"\W*(and |or )?(so|hence|thus|therefore|which (gives|yields|means)|giving|that is|i \. e"
    r"|equivalently|rearranging|solving)\b(\W+\w+){0,5}\W*"
)


@dataclass(eq=False)
class Statement:
    """A chain as it was read. `order` counts through the document, and `display` its passages."""

    chain: Chain
    members: list[Member]
    passage: Passage
    order: int
    display: int
    sequel: str = ""  # the sentence after its display
    above: Statement | None = None  # the equation that it may follow from
    is_announced: bool = False  # it is claimed, and a proof follows
    proofs: list[Statement] = field(default_factory=list)  # these then have the same left side

    @property
    def place(self) -> Place:
        return self.chain.signs[0].token.place

    @property
    def section(self) -> int:
        return self.passage.section

    @property
    def is_displayed(self) -> bool:
        return self.passage.kind == "display"

    @property
    def is_law(self) -> bool:
        return self.chain.signs[0].relation == "sim"

    @cached_property
    def lead(self) -> str:
        """The sentence that leads up to it."""
        sentence = re.split(r"\. (?=.)", self.passage.lead)[-1]
        return f"{sentence} {self.chain.lead}".strip()

    @cached_property
    def remarks(self) -> str:
        """The words inside its display."""
        return " ".join(_TEXT.findall(spell(self.passage.tokens))).lower()

    @property
    def is_case(self) -> bool:
        return bool(_CASE.search(self.lead))

    @property
    def follows_arrow(self) -> bool:
        is_first_row = self.above is not None and self.above.display != self.display
        return self.chain.lead in ARROWS or is_first_row

    def runs(self) -> Iterator[list[Term]]:
        """The terms that equals signs join."""
        run: list[Term] = []
        for member, sign in zip(self.members, [*self.chain.signs, None], strict=True):
            run += [member.term] if member.term and not isinstance(member.term, Tuple) else []
            if sign is None or sign.relation not in EQUALS:
                yield run
                run = []

    def is_led_by(self, other: Statement) -> bool:
        """Whether that is a formula in the sentence that leads up to this."""
        return not other.is_displayed and 0 < self.display - other.display <= self.lead.count("$")

    def is_glossed_by(self, later: Statement) -> bool:
        """Whether a later statement explains a symbol of this one, as after "where"."""
        if later.display == self.display:
            return later.chain.aside
        is_next = 0 < later.display - self.display <= LONGEST_GLOSS
        return is_next and later.section == self.section and later.opens_gloss

    @cached_property
    def opens_gloss(self) -> bool:
        lead = self.passage.lead
        return bool(_GLOSS.match(lead)) and not self.passage.after_stop and " . " not in lead

    def assumes(self, other: Statement) -> bool:
        """Whether that is stated for this: in the same sentence, or after a recent "Let"."""
        is_near = (
            0 < self.display - other.display <= LONGEST_PROOF and self.section == other.section
        )
        is_assumed = is_near and not other.is_displayed and bool(_ASSUMPTION.search(other.lead))
        return is_assumed or self.is_led_by(other) or self.is_glossed_by(other)


def read_section(
    numbered: Sequence[tuple[int, Passage]], order: int
) -> tuple[list[Statement], Scope]:
    """`numbered` are the passages with their numbers, and `order` that of the first statement."""
    cut = [(n, p, chain) for n, p in numbered if p.kind != "given" for chain in chains(p.tokens)]
    mentions_matrices = any(re.search(r"matri[xc]", passage.lead) for _, passage in numbered)
    reader = Reader([m for _, _, chain in cut for m in chain.members], mentions_matrices)
    sequels = {n - 1: passage.lead.split(" . ")[0] for n, passage in numbered}
    statements: list[Statement] = []
    last: Statement | None = None
    for display, passage, chain in cut:
        here = Statement(
            chain, reader.chain(chain.members), passage, order + len(statements), display
        )
        here.sequel = sequels.get(display, "")
        statements.append(here)
        if not here.is_displayed or chain.aside:
            continue
        if last and not chain.members[0] and not passage.lead:
            here.members[0] = last.members[-1]
        if last and (
            last.display == display or chain.lead in ARROWS or _CONSEQUENCE.fullmatch(passage.lead)
        ):
            here.above = last
        last = here
    _find_theorems(statements, [n for n, passage in numbered if _PROOF.search(passage.lead)])
    return statements, reader.scope


def _find_theorems(statements: list[Statement], proofs: list[int]) -> None:
    displayed = [s for s in statements if s.is_displayed]
    for number, here in enumerate(displayed if proofs else ()):
        if here.display >= proofs[0] or here.chain.aside or _INTRODUCTION.search(here.lead):
            continue
        here.is_announced = True
        if (left := here.members[0].term) and (name := named(left)):
            later = (
                s for s in displayed[number : number + LONGEST_PROOF] if s.display >= proofs[0]
            )
            here.proofs = [s for s in later if (x := s.members[0].term) and named(x) == name]
