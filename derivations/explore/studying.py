"""Working through the course: a derivation step by step, and an exercise with its answer box."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import ipywidgets

from derivations.catalogue import get
from derivations.exercises import Exercise, Mark
from derivations.explore.panels import Panel, Typeset, button
from symbolic.present import Chain, Page, render
from symbolic.terms.outcomes import BadInput

# A browser holds back keystrokes while the kernel is busy, so Enter can overtake the last of them.
# An edit that comes sooner after a check than anyone could react belongs to the answer.
REACTION_SECONDS = 0.25


class Reveal(Panel):
    """`shown` of the `len(stages) - 1` steps are in sight."""

    def __init__(self, page: Page) -> None:
        self.stages, self.text, self.count = [*_stages(page)], Typeset(), ipywidgets.Label()
        self.buttons = {
            "Next step": button(
                "Next step", lambda: self.go(self.shown + 1), button_style="primary"
            ),
            "Back": button("Back", lambda: self.go(self.shown - 1)),
            "Show all": button("Show all", lambda: self.go(len(self.stages))),
        }
        # The buttons come first, so that they stay under the pointer as the page grows.
        super().__init__([ipywidgets.HBox([*self.buttons.values(), self.count]), self.text])
        self.go(0)

    def go(self, step: int) -> None:
        last = len(self.stages) - 1
        self.shown = max(0, min(step, last))
        self.text.show(render([self.stages[self.shown]], "markdown"))
        self.count.value = f"{self.shown} of {last}"
        self.buttons["Back"].disabled = self.shown == 0
        self.buttons["Next step"].disabled = self.buttons["Show all"].disabled = self.shown == last

    def still(self) -> dict[str, Any]:
        return {"text/markdown": render(self.stages[-1:], "markdown")}


def _stages(page: Page) -> Iterator[Page]:
    """The page as far as each line, beginning before the first."""
    cuts = [
        (place, count)
        for place, block in enumerate(page.blocks)
        if isinstance(block, Chain)
        for count in range(1, len(block.lines) + 1)
    ]
    for place, count in [(place, 0) for place, _ in cuts[:1]] + cuts[:-1]:
        chain = page.blocks[place]
        assert isinstance(chain, Chain)
        yield replace(
            page, blocks=(*page.blocks[:place], replace(chain, lines=chain.lines[:count]))
        )
    yield page


def reveal(derivation: Any) -> Reveal:
    """A derivation, or the id of one, a line at a time."""
    derivation = get(derivation) if isinstance(derivation, str) else derivation
    if not isinstance(page := getattr(derivation, "page", None), Page):
        raise BadInput("reveal takes a derivation, such as beta.mean(), or its id.")
    return Reveal(page)


class AnswerBox(Panel):
    """`mark` is that of the answer in the `field`, once it has been checked."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.hints_taken = exercise, 0
        self.mark: Mark | None = None
        self.checked_at = 0.0
        self.question, self.reply, self.help = Typeset(), Typeset(), Typeset()
        self.question.show(render([replace(exercise.page(), title="")], "markdown"))
        look = {"placeholder": "Your answer", "layout": {"width": "min(36em, 95%)"}}
        self.field = (
            ipywidgets.Textarea(rows=5, **look) if exercise.working else ipywidgets.Text(**look)
        )
        self.field.observe(self._edited, "value")
        self.field.on_msg(self._entered)
        self.buttons = {
            "Check": button("Check", self.check, button_style="primary"),
            "Hint": button("Hint", self.hint),
            "Solution": button("Solution", self.solve, tooltip="It comes after the hints."),
        }
        row = ipywidgets.HBox([*self.buttons.values()])
        super().__init__([self.question, self.field, row, self.reply, self.help])
        self._offer()

    def preview(self) -> None:
        """How the answer is read so far. An earlier verdict goes, since it was for another."""
        self.mark, reading = None, ""
        if self.field.value.strip() and not self.exercise.working:
            try:
                term = self.exercise.marker.judge.read(self.field.value)
                reading = render([Page("", "", blocks=(("Read as ", term, "."),))], "markdown")
            except BadInput:
                reading = "*Not a whole formula yet.*"
        self.reply.show(reading)

    def _edited(self, _: Any) -> None:
        if self.mark and time.monotonic() - self.checked_at < REACTION_SECONDS:
            self.check()
        else:
            self.preview()

    def _entered(self, _: Any, message: dict[str, Any], __: Any) -> None:
        if message.get("event") == "submit":
            self.check()

    def check(self) -> None:
        self.mark = self.exercise.mark(self.field.value)
        page = self.mark.page
        if self.mark.correct is None:  # its headline sends a class's marker to a person
            page = replace(page, blocks=(("No verdict.",), *page.blocks[1:]))
        self.reply.show(render([page], "markdown"))
        self._offer()
        self.checked_at = time.monotonic()

    def hint(self) -> None:
        self.hints_taken = min(self.hints_taken + 1, len(self.exercise.hints))
        self.help.show(render(map(self.exercise.hint_page, range(self.hints_taken)), "markdown"))
        self._offer()

    def solve(self) -> None:
        solution, asked = self.exercise.solution_page(), len(self.exercise.page().blocks)
        self.help.show(render([Page("", "", blocks=solution.blocks[asked:])], "markdown"))

    def _offer(self) -> None:
        hints_remain = self.hints_taken < len(self.exercise.hints)
        self.buttons["Hint"].disabled = not hints_remain
        self.buttons["Solution"].disabled = hints_remain and not (self.mark and self.mark.correct)

    def still(self) -> dict[str, Any]:
        return {"text/markdown": self.question.markdown}


def answer_box(exercise: Exercise) -> AnswerBox:
    if not isinstance(exercise, Exercise):
        raise BadInput('answer_box takes one exercise, such as load_sheet("beta")["mean"].')
    return AnswerBox(exercise)
