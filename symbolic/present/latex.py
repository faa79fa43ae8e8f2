"""Pages as LaTeX that needs only amsmath and amssymb."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic.present.breaking import latex_lines, latex_width
from symbolic.present.escape import latex_text
from symbolic.present.layout import LATEX, Booklet, Row, anchor, flow, rows, spell
from symbolic.present.measure import TEXT, text_width
from symbolic.present.page import Chain, Cite, Page, Prose
from symbolic.syntax import latex
from symbolic.terms.nodes import Term

# Line widths in ems. A fragment fits the narrowest of the standard classes, at any type size.
FRAGMENT, ARTICLE = 32.0, 41.0
SMALL, GAP = 0.9, 1.0

PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amsmath,amssymb}
\usepackage[hidelinks]{hyperref}
\pdfstringdefDisableCommands{\def\ensuremath#1{}\def\allowbreak{}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}"""
CONTENTS = r"""\makeatletter
\renewcommand{\l@subsection}{\@dottedtocline{2}{1.5em}{3.2em}}
\makeatother
{\setlength{\parskip}{0pt}\tableofcontents}
\clearpage"""


def article(pages: Sequence[Page], title: str | None, standalone: bool) -> str:
    writer = LatexWriter(Booklet(pages), ARTICLE if standalone else FRAGMENT)
    body = "\n\n".join(writer.sections())
    if not standalone:
        heading = rf"\section*{{{latex_text(title)}}}" + "\n\n" if title else ""
        return f"{heading}\\begingroup\\allowdisplaybreaks\\sloppy\n{body}\n\\par\\endgroup\n"
    front = [rf"\title{{{latex_text(title)}}}\author{{}}\date{{}}\maketitle"] if title else []
    front += [CONTENTS] if writer.booklet.has_contents else []
    return document(PREAMBLE, r"\allowdisplaybreaks\sloppy\raggedbottom", *front, body)


def document(preamble: str, *body: str) -> str:
    return "\n\n".join([preamble, r"\begin{document}", *body, r"\end{document}"]) + "\n"


@dataclass(frozen=True)
class LatexWriter:
    booklet: Booklet
    room: float

    def sections(self) -> Iterator[str]:
        for section, pages in self.booklet.sections:
            if section:
                yield rf"\section{{{latex_text(section)}}}"
            yield from map(self.page, pages)

    def page(self, page: Page) -> str:
        parts = []
        if page.id in self.booklet.numbers:
            parts.append(rf"\subsection{{{latex_text(page.title)}}}\label{{{self.label(page.id)}}}")
        elif page.title:
            parts.append(rf"\subsection*{{{latex_text(page.title)}}}")
        after_prose = False
        for lead, block in flow(page):
            if isinstance(block, Chain):
                parts.append(self.display(self.rows(block)))
            else:
                parts.append("\n" * after_prose + self.paragraph(lead, block))
            after_prose = not isinstance(block, Chain)
        return "\n".join(parts)

    def label(self, id: str) -> str:
        return f"result:{anchor(id)}"

    def citation(self, cite: Cite) -> str:
        known = cite.id in self.booklet.numbers
        return latex_text(cite.name) + (rf"~(\ref{{{self.label(cite.id)}}})" if known else "")

    def inline(self, term: Term) -> str:
        return " ".join(f"${line}$" for line in latex_lines(term, 0.8 * self.room, TEXT))

    def prose(self, prose: Prose) -> str:
        return spell(prose, latex_text, self.inline, self.citation)

    def paragraph(self, lead: str, prose: Prose) -> str:
        return (lead and rf"\emph{{{lead}}} ") + self.prose(prose)

    def prose_width(self, prose: Prose) -> float:
        return sum(
            latex_width(latex(part), TEXT)
            if isinstance(part, Term)
            else text_width(part if isinstance(part, str) else self.booklet.citation(part))
            for part in prose
        )

    def note_width(self, row: Row) -> float:
        width = self.prose_width(row.reason) + 1.2 * text_width(row.mark and f"[{row.mark}] ")
        return width and SMALL * width + GAP

    def rows(self, chain: Chain) -> list[Row]:
        return rows(chain, LATEX, self.room, self.note_width)

    def note(self, row: Row) -> str:
        """A reason is a tag: TeX sets it at the margin, or below if the row leaves no room."""
        note = self.prose(row.reason)
        if row.mark:
            note = rf"\textbf{{[{row.mark}]}} {note}".strip()
        if self.note_width(row) > 0.9 * self.room:
            note = rf"\parbox[t]{{0.9\linewidth}}{{\raggedleft {note}}}"
        return note and rf" \tag*{{\footnotesize {note}}}"

    def display(self, display: list[Row]) -> str:
        if len(display) == 1 and not self.note(row := display[0]):
            return f"\\[\n  {f'{row.left} {row.right}'.strip()}\n\\]"
        # A page does not end after the first row, nor inside a formula.
        ends = [r" \\" + "*" * (n == 0 or not row.ends_step) for n, row in enumerate(display)]
        ends[-1] = ""
        lines = [
            f"  {row.left} &{row.right}{self.note(row)}{end}"
            for row, end in zip(display, ends, strict=True)
        ]
        return "\n".join([r"\begin{align*}", *lines, r"\end{align*}"])
