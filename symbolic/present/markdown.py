"""Pages as Markdown whose mathematics both GitHub and Jupyter typeset."""

import re
from collections.abc import Iterator, Sequence

from symbolic.present.breaking import latex_width
from symbolic.present.escape import markdown_math, markdown_math_text, markdown_text
from symbolic.present.latex import LatexWriter
from symbolic.present.layout import LATEX, Booklet, Row, anchor, flow, rows, spell
from symbolic.present.page import Chain, Cite, Page, Prose
from symbolic.syntax import latex
from symbolic.terms.nodes import Term

WIDTH = 48.0  # ems: the column of a GitHub page, or a notebook on a laptop


def markdown(pages: Sequence[Page], title: str | None) -> str:
    return "\n\n".join(_Writer(Booklet(pages)).document(title)) + "\n"


class _Writer:
    def __init__(self, booklet: Booklet) -> None:
        self.booklet = booklet
        self.note_width = LatexWriter(booklet, WIDTH).note_width

    def document(self, title: str | None) -> Iterator[str]:
        if title:
            yield f"# {markdown_text(title)}"
        if self.booklet.has_contents:
            yield "\n".join(self.contents())
        for number, (section, pages) in enumerate(self.booklet.sections, 1):
            if section:
                yield f"## {number} {markdown_text(section)}"
            for page in pages:
                if page.id in self.booklet.numbers:
                    yield f'<a id="{anchor(page.id).lower()}"></a>'
                if page.title:
                    yield f"### {markdown_text(self.booklet.heading(page))}"
                for lead, block in flow(page):
                    if isinstance(block, Chain):
                        yield self.display(block)
                    else:
                        yield ((lead and f"*{lead}* ") + self.prose(block)).strip()

    def contents(self) -> Iterator[str]:
        for section, pages in self.booklet.sections:
            yield f"- {markdown_text(section)}"
            yield from (f"  - {self.link(page.id, self.booklet.heading(page))}" for page in pages)

    def link(self, id: str, words: str) -> str:
        words = markdown_text(words)
        return f"[{words}](#{anchor(id).lower()})" if id in self.booklet.numbers else words

    def prose(self, prose: Prose) -> str:
        def formula(term: Term) -> str:
            return f"${markdown_math(latex(term))}$"

        words = spell(prose, markdown_text, formula, lambda cite: self.link(cite.id, cite.name))
        # A paragraph must not begin as a list, a rule or a block of code does.
        return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", words.strip())

    def note(self, row: Row) -> str:
        def words(text: str) -> str:
            return text and rf"\text{{{markdown_math_text(text)}}}"

        def formula(term: Term) -> str:
            return f"{{{markdown_math(latex(term))}}}"

        def cite(cite: Cite) -> str:
            return words(self.booklet.citation(cite))

        mark = row.mark and rf"\textbf{{[{row.mark}] }}"
        note = mark + spell(row.reason, words, formula, cite)
        return note and rf"{{\small {note}}}"

    def display(self, chain: Chain) -> str:
        display = rows(chain, LATEX, WIDTH, self.note_width)
        if len(display) == 1 and not self.note(row := display[0]):
            return f"$$\n{markdown_math(f'{row.left} {row.right}')}\n$$"
        left = max(latex_width(row.left) for row in display)
        right = max(latex_width(row.right) for row in display)
        beside = left + right + max(map(self.note_width, display)) <= WIDTH
        before_note = " && " if beside else " \\\\\n& \\qquad "
        lines = [
            markdown_math(f"{row.left} &{row.right}") + (note and before_note + note)
            for row, note in zip(display, map(self.note, display), strict=True)
        ]
        # A bracket straight after the opening would be read as its option.
        body = "{}" * lines[0].startswith("[") + " \\\\\n".join(lines)
        return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"
