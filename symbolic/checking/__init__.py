"""Floor 6: verdicts on an answer, a working or a document."""

from symbolic.checking.following import Link
from symbolic.checking.hints import Hint
from symbolic.checking.judging import judge
from symbolic.checking.key import Key, check
from symbolic.checking.verdict import Verdict
from symbolic.checking.working import Working, check_working

__all__ = ["Hint", "Key", "Link", "Verdict", "Working", "check", "check_working", "judge"]
