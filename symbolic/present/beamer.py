"""Pages as beamer frames. A long page runs over several, and breaks between steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from symbolic.present.breaking import latex_width
from symbolic.present.escape import latex_text
from symbolic.present.latex import LatexWriter, document
from symbolic.present.layout import Booklet, Row, flow
from symbolic.present.measure import measure, text_width
from symbolic.present.page import Chain, Cite, Page

# In ems of \small, for beamer's default 4:3 frame with room for a theme's bars.
WIDTH, HEIGHT = 30.0, 23.5
BASELINE, BETWEEN_ROWS, AROUND_DISPLAY, TITLE_LINE = 1.2, 0.4, 1.2, 1.8
TITLE_WIDTH = 23.0
CONTENTS_LINES = 14
TYPE = r"\small\abovedisplayskip=6pt\belowdisplayskip=6pt\belowdisplayshortskip=6pt\relax"

PREAMBLE = r"""\documentclass{beamer}
\usepackage{amsmath,amssymb}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}[frame number]
\pdfstringdefDisableCommands{\def\ensuremath#1{}\def\allowbreak{}}"""


def slides(pages: Sequence[Page], title: str | None, standalone: bool) -> str:
    frames = list(_FrameWriter(Booklet(pages), WIDTH).sections())
    if not standalone:
        return "\n\n".join(frames) + "\n"
    if not title:
        return document(PREAMBLE, *frames)
    preamble = f"{PREAMBLE}\n\\title{{{latex_text(title)}}}\\author{{}}\\date{{}}"
    return document(preamble, r"\frame{\titlepage}", *frames)


def _frame(title: str, body: Sequence[str]) -> str:
    # Naming the title keeps beamer from taking a body that starts with a brace for a subtitle.
    opening = [r"\begin{frame}[t]", rf"\frametitle{{{latex_text(title)}}}", TYPE]
    return "\n".join([*opening, *body, r"\end{frame}"])


@dataclass
class _Part:
    """A paragraph, or the rows of one step: what a frame never divides."""

    content: str | list[Row]
    height: float
    opens_display: bool = False
    subject: str = ""  # the left side to repeat, if a frame begins here


class _FrameWriter(LatexWriter):
    def sections(self) -> Iterator[str]:
        for section, pages in self.booklet.sections:
            if section:
                yield rf"\section{{{latex_text(section)}}}"
            if self.booklet.has_contents:
                entries = [self.link(p.id, self.booklet.heading(p)) + r"\par" for p in pages]
                size = ceil(len(entries) / ceil(len(entries) / CONTENTS_LINES))
                yield from (
                    _frame(section, entries[n : n + size]) for n in range(0, len(pages), size)
                )
            yield from map(self.page, pages)

    def link(self, id: str, words: str) -> str:
        if id not in self.booklet.numbers:
            return latex_text(words)
        return rf"\hyperlink{{{self.label(id)}}}{{{latex_text(words)}}}"

    def citation(self, cite: Cite) -> str:
        return self.link(cite.id, self.booklet.citation(cite))

    def page(self, page: Page) -> str:
        title = self.booklet.heading(page)
        room = HEIGHT - TITLE_LINE * (text_width(f"{title} (0/0)") // TITLE_WIDTH)
        bodies = [self.body(parts) for parts in _pack(list(self.parts(page)), room)]
        if page.id in self.booklet.numbers:
            bodies[0].insert(0, rf"\hypertarget{{{self.label(page.id)}}}{{}}%")
        if len(bodies) == 1:
            return _frame(title, bodies[0])
        return "\n\n".join(
            _frame(f"{title} ({n}/{len(bodies)})", body) for n, body in enumerate(bodies, 1)
        )

    def parts(self, page: Page) -> Iterator[_Part]:
        for lead, block in flow(page):
            if not isinstance(block, Chain):
                lines = ceil(1.08 * self.prose_width((lead, *block)) / self.room)
                yield _Part(self.paragraph(lead, block), 1.1 * BASELINE * lines + 0.3)
                continue
            display = self.rows(block)
            margin = max(latex_width(row.left) for row in display)
            start = 0
            for end, row in enumerate(display, 1):
                # A step that would fill a frame has to be divided after all.
                height = sum(self.height(row, margin) for row in display[start:end])
                if end == len(display) or (row.ends_step and end > 1) or height > HEIGHT / 2:
                    equal = all(row.right.startswith("=") for row in display[: start + 1])
                    subject = display[0].left if equal else ""
                    yield _Part(display[start:end], height, start == 0, subject)
                    start = end

    def height(self, row: Row, margin: float) -> float:
        box, note = measure(f"{row.left} {row.right}"), self.note_width(row)
        height = max(BASELINE, box.height + box.depth) + BETWEEN_ROWS
        if note and margin + latex_width(row.right) + note > self.room:
            height += BASELINE * ceil(note / (0.85 * self.room))
        return height

    def body(self, parts: list[_Part]) -> list[str]:
        blocks: list[str | list[Row]] = []
        for part in parts:
            if isinstance(part.content, str):
                follows_prose = bool(blocks) and isinstance(blocks[-1], str)
                blocks.append("\\par\\smallskip\n" * follows_prose + part.content)
            elif blocks and isinstance(blocks[-1], list) and not part.opens_display:
                blocks[-1] += part.content
            else:
                first, *rest = part.content
                blocks.append([replace(first, left=first.left or part.subject), *rest])
        return [block if isinstance(block, str) else self.display(block) for block in blocks]


def _pack(parts: list[_Part], room: float) -> list[list[_Part]]:
    """Few frames, filled evenly, and divided between displays if that can be done."""
    best: list[tuple[float, list[list[_Part]]]] = [(0, [])]
    for end in range(1, len(parts) + 1):
        choices: list[tuple[float, list[list[_Part]]]] = []
        for start in range(end - 1, -1, -1):
            frame = parts[start:end]
            if (height := _height(frame)) > room and choices:
                break
            cost = (
                1
                + (1 - height / room) ** 2 / 2
                + (start and _disruption(*parts[start - 1 : start + 1]))
            )
            choices.append((best[start][0] + cost, [*best[start][1], frame]))
        best.append(min(choices, key=lambda choice: choice[0]))
    return best[-1][1] or [[]]


def _disruption(before: _Part, after: _Part) -> float:
    """What a new frame here costs. A sentence belongs with the display that it leads into."""
    if isinstance(after.content, str):
        return 0
    if isinstance(before.content, str):
        return 2
    return 0.1 if after.opens_display else 0.7


def _height(frame: list[_Part]) -> float:
    displays = sum(part.opens_display for part in frame[1:]) + isinstance(frame[0].content, list)
    bare_start = BASELINE * isinstance(frame[0].content, list)
    return sum(part.height for part in frame) + AROUND_DISPLAY * displays + bare_start
