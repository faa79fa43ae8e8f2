"""A linter for the mathematics of LaTeX, Markdown and notebooks."""

from symbolic.checking.documents.report import Audit, Link, Why
from symbolic.checking.documents.running import audit

__all__ = ["Audit", "Link", "Why", "audit"]
