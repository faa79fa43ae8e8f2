"""Floor 2: a page of prose and lines, as LaTeX, beamer frames, Markdown or terminal text."""

from symbolic.present.adapting import adapt
from symbolic.present.files import pdf, write
from symbolic.present.formats import render
from symbolic.present.page import Block, Chain, Cite, Line, Page, Prose
from symbolic.present.sentences import prose

__all__ = [
    "Block", "Chain", "Cite", "Line", "Page", "Prose", "adapt", "pdf", "prose", "render", "write",
]  # fmt: skip
