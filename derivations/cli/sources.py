"""Where derivations come from: the library, a lecturer's Python file or a saved proof."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING

from derivations import catalogue
from derivations.cli.failure import Exit, Failure
from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.proof import Derivation


LARGEST_PROGRAM, LARGEST_PROOF = 5_000_000, 100_000_000  # bytes


def is_file(source: str) -> bool:
    return Path(source).suffix.lower() in (".py", ".json")


def load(sources: Iterable[str]) -> list[Derivation]:
    names = dict.fromkeys(name for source in sources for name in _spelled_out(source))
    return [derivation for name in names for derivation in _load(name)]


def _spelled_out(source: str) -> list[str]:
    """A family, such as beta, stands for its results."""
    return [id for id in catalogue.IDS if id.startswith(f"{source}.")] or [source]


def _load(source: str) -> list[Derivation]:
    from symbolic.present.files import read_text

    path = Path(source)
    if path.suffix.lower() == ".py":
        found = _run(path, read_text(path, LARGEST_PROGRAM))
    elif is_file(source):
        found = _replay(path, read_text(path, LARGEST_PROOF))
    elif source not in catalogue.IDS and os.path.isfile(source):
        raise BadInput(
            f"{source} is neither a .py file nor a saved proof in .json. "
            "For notes use `derive audit`, and for a sheet `derive sheet`."
        )
    else:
        return [catalogue.get(source)]
    if not found:
        raise BadInput(f'{path} holds no derivation. Mark each one with @result("Its title").')
    return found


def _replay(path: Path, content: str) -> list[Derivation]:
    from symbolic.proof import WrongLine, loads

    try:
        return loads(content)
    except (BadInput, WrongLine) as error:
        raise Failure(f"{path}: {error}", _status(error)) from error


def _run(path: Path, content: str) -> list[Derivation]:
    """Runs the file as Python would import it, and builds the derivations that it defines."""
    from symbolic.proof import Derivation, Result

    # The ids begin with the module's last name, and must not be the library's.
    is_taken = path.stem in (*catalogue.FAMILIES, "lemma", "model")
    name = f"your_derivations.{'your_' * is_taken}{path.stem.replace('.', '_')}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    sys.path.append(folder := str(path.resolve().parent))
    building = None
    try:
        with redirect_stdout(sys.stderr):  # what the file prints is no part of the page
            exec(compile(content, str(path), "exec", dont_inherit=True), vars(module))
            found = []
            for value in list(vars(module).values()):
                if isinstance(value, Derivation):
                    found.append(value)
                elif isinstance(value, Result) and value.__module__ == module.__name__:
                    building = getattr(value.build, "__code__", None)
                    found.append(value())
        return list({id(derivation): derivation for derivation in found}.values())
    except (Exception, SystemExit) as error:
        raise Failure(_located(error, path, content, building), _status(error)) from error
    finally:
        sys.path.remove(folder)


def _status(error: BaseException) -> Exit:
    from symbolic.proof import Unproved, WrongLine
    from symbolic.tactics import CannotDerive

    if isinstance(error, WrongLine):
        return Exit.REFUTED
    return Exit.UNDECIDED if isinstance(error, Unproved | CannotDerive) else Exit.BAD_INPUT


def _located(error: BaseException, path: Path, content: str, building: CodeType | None) -> str:
    """The error, under the last line of the user's file that led to it, or under its result."""
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [building.co_firstlineno] if building and building.co_filename == str(path) else []
    numbers += [frame.lineno for frame in frames if frame.filename == str(path) and frame.lineno]
    ours = type(error).__module__.startswith("symbolic.")
    cause = str(error) if ours else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == str(path) and error.lineno:
        numbers, cause = [error.lineno], f"SyntaxError: {error.msg}"
    if not numbers:
        return f"{path}: {cause}"
    line = "".join(content.split("\n")[numbers[-1] - 1 : numbers[-1]])
    return f"{path}, line {numbers[-1]}:\n    {line.strip()}\n{cause}"
