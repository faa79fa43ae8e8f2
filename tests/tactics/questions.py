"""Read the files of questions that stand beside this one."""

import re
from dataclasses import dataclass
from pathlib import Path

from symbolic import Model
from symbolic.proof import Context

LINE = re.compile(r"(\w+)\((.*?)\)(?: \| (.*?))? ([=!]) (.*)")


@dataclass(frozen=True)
class Question:
    family: str
    density: str
    variable: str
    givens: tuple
    ask: str
    arguments: tuple
    is_refused: bool
    answer: str

    def __str__(self):
        return f"{self.family}.{self.ask}({'; '.join(self.arguments)})"

    def derive(self):
        return getattr(Model(self.density, self.variable, self.givens), self.ask)(*self.arguments)

    def expected(self, derivation):
        index = "i" if re.search(r"\bn\b", self.density) else "n"

        def summed(match):
            body = re.sub(rf"\b{self.variable}\b", f"{self.variable}_{index}", match[1])
            return f"(sum_({index}=1)^N ({body}))"

        text = re.sub(r"Σ\[(.*?)\]", summed, self.answer)
        return Context().seeing(*derivation.givens, derivation.term).read(text)


def _parts(text):
    return tuple(text.split("; ")) if text else ()


def questions():
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for block in path.read_text(encoding="utf-8").split("\n\n")[1:]:
            heading, *lines = block.strip().splitlines()
            family, model = heading.split(": ", 1)
            density, variable, givens = model.split(" | ")
            for line in lines:
                ask, arguments, more, sign, answer = LINE.fullmatch(line).groups()
                stated = _parts(givens) + _parts(more)
                yield Question(
                    family, density, variable, stated, ask, _parts(arguments), sign == "!", answer
                )
