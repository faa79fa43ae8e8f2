"""What all formats share: the order of a page, the rows of a display and a booklet's numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from symbolic.present.breaking import Breaker, latex_lines, latex_width
from symbolic.present.page import LOGICAL, Block, Chain, Cite, Line, Page, Prose
from symbolic.present.sentences import listed
from symbolic.terms.nodes import Rel, Term
from symbolic.terms.outcomes import Status

MARKS = {
    Status.PROVED: "",
    Status.TESTED: "tested, not proved",
    Status.REFUTED: "wrong",
    Status.UNDECIDED: "undecided",
    Status.UNREADABLE: "unreadable",
}
DERIVATION = "Derivation."
FEWEST_WITH_CONTENTS = 6


@dataclass(frozen=True)
class Medium:
    """How a format spells, measures and breaks mathematics."""

    lines: Breaker
    width: Callable[[str], float]
    relations: Mapping[str, str]
    indent: str
    sign_width: float


LATEX = Medium(
    latex_lines,
    latex_width,
    {
        "=": "=",
        "<": "<",
        ">": ">",
        "<=": r"\le",
        ">=": r"\ge",
        "!=": r"\ne",
        "propto": r"\propto",
        "approx": r"\approx",
        "sim": r"\sim",
        "implies": r"\Longrightarrow\quad",
        "iff": r"\Longleftrightarrow\quad",
    },
    indent=r"\quad ",
    sign_width=1.4,
)


@dataclass(frozen=True)
class Row:
    """A row of a display, which aligns between `left` and `right`."""

    left: str
    right: str
    reason: Prose = ()
    mark: str = ""
    ends_step: bool = True  # else the next row continues its formula


def rows(
    chain: Chain, medium: Medium, room: float, reason_width: Callable[[Row], float]
) -> list[Row]:
    """The left side goes beside the first line, unless a row of its own makes a tidier display."""
    head, lines = chain.start, chain.lines
    if chain.label:
        head, lines = chain.label, (Line("=", chain.start), *lines)

    def untidiness(display: list[Row]) -> float:
        margin = max(medium.width(row.left) for row in display)
        crowded = [margin + medium.width(row.right) + reason_width(row) > room for row in display]
        return len(display) + sum(not row.ends_step for row in display) + 0.75 * sum(crowded)

    logical = [medium.relations[line.relation] for line in lines if line.relation in LOGICAL]
    rest = room - max(map(medium.width, logical), default=0)
    hanging = _formula("", "", "", head, medium, rest)
    hanging += [row for line in lines for row in _step("", medium.indent, line, medium, rest)]
    if logical or not lines or len(left := medium.lines(head, 0.6 * room)) > 1:
        return hanging
    rest = room - medium.width(left[0])
    aligned = _step(left[0], "", lines[0], medium, rest)
    aligned += [row for line in lines[1:] for row in _step("", "", line, medium, rest)]
    return min(aligned, hanging, key=untidiness)


def _step(left: str, indent: str, line: Line, medium: Medium, room: float) -> list[Row]:
    sign = medium.relations[line.relation]
    if line.relation in LOGICAL:
        *opening, last = _formula(sign, "", "", line.term, medium, room)
    else:
        room -= medium.width(indent) + medium.sign_width
        *opening, last = _formula(left, indent, sign + " ", line.term, medium, room)
    return [*opening, Row(last.left, last.right, line.reason, MARKS[line.status])]


def _formula(left: str, indent: str, sign: str, term: Term, medium: Medium, room: float) -> list:
    first, *others = medium.lines(term, room)
    continued = indent + medium.indent * (1 + (bool(sign) and medium is not LATEX))
    cells = [(left, indent + sign + first), *(("", continued + other) for other in others)]
    return [Row(*cell, ends_step=n == len(cells)) for n, cell in enumerate(cells, 1)]


def opening(page: Page) -> list[Block]:
    """The conditions and the statements, as a sentence and its displays."""
    if not page.givens:
        sentence = capitalised(page.claim)
    elif page.statements or page.claim:
        sentence = ("Let ", *leading_in(page.givens, page.claim))
    else:
        sentence = ("Let ", *listed(page.givens), ".")
    displays: list[Block] = list(map(displayed, page.statements))
    return [sentence, *displays] if sentence else displays


def leading_in(conditions: tuple[Term, ...], claim: Prose) -> Prose:
    """The words between "Let" and the statements."""
    match claim:
        case ("Let ", Term() as another, *rest):
            return (*listed((*conditions, another)), *rest)
        case (str(), *_) if capitalised(claim) == claim:
            return (*listed(conditions), ". ", *claim)
    return (*listed(conditions), ". Then ", *claim) if claim else (*listed(conditions), ". Then")


def displayed(statement: Term, further: tuple[Line, ...] = ()) -> Chain:
    if isinstance(statement, Rel):
        return Chain(statement.left, (Line(statement.op, statement.right), *further))
    return Chain(statement)


def capitalised(prose: Prose) -> Prose:
    match prose:
        case (str(words), *rest) if words[:1].isascii():
            return (words[:1].upper() + words[1:], *rest)
    return prose


def flow(page: Page) -> Iterator[tuple[str, Block]]:
    """The blocks of a page in order, each with the words in italics that lead into it."""
    yield from (("", block) for block in opening(page))
    blocks = [block for block in page.blocks if block]
    if blocks and page.statements:
        yield DERIVATION, () if isinstance(blocks[0], Chain) else blocks.pop(0)
    yield from (("", block) for block in blocks)


class Booklet:
    """Pages in their sections. They are numbered if they span sections or cite each other."""

    def __init__(self, pages: Sequence[Page]) -> None:
        # Citations lead to the first page with an id; any other needs a label of its own.
        firsts = {page.id: n for n, page in reversed(list(enumerate(pages))) if page.id}
        pages = [p if firsts.get(p.id) == n else replace(p, id=f"{n}") for n, p in enumerate(pages)]
        cited = {part.id for page in pages for part in page.words() if isinstance(part, Cite)}
        sections = {page.section for page in pages} - {""}
        cross_referenced = len(pages) > 1 and bool(sections and cited & firsts.keys())
        self.numbered = len(sections) > 1 or cross_referenced
        self.has_contents = self.numbered and len(pages) >= FEWEST_WITH_CONTENTS
        # A lemma that has no section stands in that of the page which follows it.
        heading = next((page.section for page in reversed(pages) if page.section), "")
        headings = [heading := page.section or heading for page in reversed(pages)][::-1]
        runs = groupby(zip(headings, pages, strict=True), lambda pair: pair[0] * self.numbered)
        self.sections = [(title, [page for _, page in run]) for title, run in runs]
        self.numbers = {
            page.id: f"{section}.{number}"
            for section, (_, run) in enumerate(self.sections, 1)
            for number, page in enumerate(run, 1)
            if self.numbered
        }

    def heading(self, page: Page) -> str:
        return f"{self.numbers.get(page.id, '')} {page.title}".strip()

    def citation(self, cite: Cite) -> str:
        return cite.name + (f" ({self.numbers[cite.id]})" if cite.id in self.numbers else "")


def anchor(id: str) -> str:
    """A label that is safe in LaTeX and in a URL, and differs for each id."""
    return "".join(c if c.isascii() and (c.isalnum() or c == ".") else f"-{ord(c):x}-" for c in id)


def spell(
    prose: Prose,
    words: Callable[[str], str],
    formula: Callable[[Term], str],
    cite: Callable[[Cite], str],
) -> str:
    """Prose in one format, given how that format writes each kind of part."""
    return "".join(
        words(part)
        if isinstance(part, str)
        else cite(part)
        if isinstance(part, Cite)
        else formula(part)
        for part in prose
    )
