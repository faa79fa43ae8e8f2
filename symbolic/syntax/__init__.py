"""Floor 1: one reader for LaTeX, typed and Unicode mathematics, and the two printers."""

from symbolic.syntax.errors import Unreadable
from symbolic.syntax.givens import read_givens
from symbolic.syntax.latex import latex, latex_pieces
from symbolic.syntax.plain import plain
from symbolic.syntax.reading import read, read_answer, read_label, split_label, symbol_name
from symbolic.syntax.scope import Scope
from symbolic.syntax.statements import is_statement
from symbolic.syntax.working import Chain, Piece, Sign, read_working

__all__ = [
    "Chain",
    "Piece",
    "Scope",
    "Sign",
    "Unreadable",
    "is_statement",
    "latex",
    "latex_pieces",
    "plain",
    "read",
    "read_answer",
    "read_givens",
    "read_label",
    "read_working",
    "split_label",
    "symbol_name",
]
