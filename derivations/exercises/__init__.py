"""Floor 8: exercise sheets, class exports and marking.

exercise = load_sheet("beta")["mean"]
exercise.mark("1 - b/(a+b)").correct
"""

from derivations.exercises.exercise import Exercise
from derivations.exercises.mark import Detail, Mark, Verdict
from derivations.exercises.sheet import Sheet, load_sheet, shipped_sheets

__all__ = ["Detail", "Exercise", "Mark", "Sheet", "Verdict", "load_sheet", "shipped_sheets"]
