"""Working through the course: a derivation step by step, and an exercise with its answer box."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import ipywidgets

from derivations.catalogue import get
from derivations.explore.panels import Panel, Typeset, button
from symbolic.present import Chain, Page, render
from symbolic.terms.outcomes import BadInput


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
