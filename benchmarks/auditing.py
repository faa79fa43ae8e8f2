"""Time `derive audit` on the toolkit's own pages, on ten times as many, and on planted slips.

Each copy of a page names its symbols differently, so that no cache can serve it twice.
"""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import DERIVE, IMPORT_SYMPY, cold, timed

import derivations
from symbolic.checking.documents import audit

PAGES = (
    *("bernoulli.normalisation", "bernoulli.mean", "bernoulli.variance", "bernoulli.entropy"),
    *("binomial.normalisation", "binomial.mean", "binomial.variance", "beta.mean", "beta.variance"),
    *("beta.mode", "gaussian.mean", "gaussian.variance"),
)
LETTERS = ("mu", "theta", "rho", "phi", "omega", "xi", "eta", "kappa", "chi", "lambda")
SIGN = re.compile(r"(?<=[a-z1}] )[+-](?= )")


def texts(copies: int) -> list[str]:
    pages = [derivations.get(name).markdown() for name in PAGES]
    return [page.replace(r"\mu", f"\\{letter}") for letter in LETTERS[:copies] for page in pages]


def written(folder: Path, pages: list[str]) -> Path:
    folder.mkdir()
    for number, page in enumerate(pages):
        (folder / f"{number}.md").write_text(page, encoding="utf-8")
    return folder


def scaling(root: Path) -> None:
    print(f"{'command, cold':28}{'pages':>7}{'s':>8}{'CPU s':>8}{'MB':>7}{'ratio':>7}")
    layouts: dict[str, Callable[[list[str]], list[str]]] = {
        "a file for each page": list,
        "one file with no headings": lambda pages: [re.sub("(?m)^#+", "", "\n".join(pages))],
    }
    for number, (name, layout) in enumerate(layouts.items()):
        runs = []
        for copies in 1, 10:
            folder = written(root / f"{number}-{copies}", layout(texts(copies)))
            runs.append(run := cold(*DERIVE, "audit", "--allow-unchecked", folder))
            figures = f"{run.seconds:8.1f}{run.cpu:8.1f}{run.megabytes:7.0f}"
            print(f"{name:28}{copies * len(PAGES):7}{figures}{run.seconds / runs[0].seconds:7.1f}")


def by_interface(root: Path) -> None:
    one, all_ = written(root / "one", texts(1)[2:3]), written(root / "all", texts(1))
    interfaces: dict[str, Callable[[Path], object]] = {
        "Python": audit,
        "command, cold": lambda folder: cold(*DERIVE, "audit", "--allow-unchecked", folder),
        "import sympy": lambda folder: cold(*IMPORT_SYMPY),
    }
    print(f"\n{'CPU ms':16}{'1 page':>10}{f'{len(PAGES)} pages':>10}")
    for name, work in interfaces.items():
        times = (timed(partial(work, folder))[0] for folder in (one, all_))
        print(f"{name:16}" + "".join(f"{1000 * seconds:10.0f}" for seconds in times))
    print(f"\n{audit(all_).summary()}")


def slips(root: Path) -> None:
    """The last sign of each row is turned. Some of these change no value."""
    path, planted, found = root / "slip.md", 0, 0
    for lines in map(str.splitlines, texts(1)):
        for number, line in enumerate(lines):
            if "&=" in line and (signs := list(SIGN.finditer(line.split("&&")[0]))):
                sign = signs[-1]
                changed = line[: sign.start()] + "+-"[sign[0] == "+"] + line[sign.end() :]
                path.write_text(
                    "\n".join([*lines[:number], changed, *lines[number + 1 :]]), "utf-8"
                )
                planted += 1
                found += any(link.place.line - number in (1, 2) for link in audit(path).refuted)
    print(f"{found} of {planted} changed signs are found, at one of the two relations beside them.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for measure in scaling, by_interface, slips:
            measure(Path(temporary))
