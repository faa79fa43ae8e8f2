"""Where derivations come from: the library, a lecturer's Python file or a saved proof."""

from __future__ import annotations

import json
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from derivations.cli.failure import Exit, Failure
from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.proof import Derivation


def is_file(source: str) -> bool:
    return Path(source).suffix.lower() in (".py", ".json")


def load(sources: Iterable[str]) -> list[Derivation]:
    return [derivation for source in dict.fromkeys(sources) for derivation in _load(source)]


def _load(source: str) -> list[Derivation]:
    if not is_file(source):
        from derivations import catalogue

        return [catalogue.get(source)]
    path = Path(source)
    content = path.read_bytes()
    found = _run(path, content) if path.suffix.lower() == ".py" else _replay(path, content)
    if not found:
        raise BadInput(f'{path} holds no derivation. Mark each one with @result("Its title").')
    return found


def _replay(path: Path, content: bytes) -> list[Derivation]:
    from symbolic.proof import WrongLine, loads

    try:
        return loads(content.decode(json.detect_encoding(content), errors="replace"))
    except (BadInput, WrongLine) as error:
        raise Failure(f"{path}: {error}", _status(error)) from error


def _run(path: Path, content: bytes) -> list[Derivation]:
    """Runs the file as Python would import it, and builds the derivations that it defines."""
    from symbolic.proof import Derivation, Result

    module = sys.modules["your_derivations"] = ModuleType("your_derivations")
    module.__file__ = str(path)
    sys.path.append(folder := str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):  # what the file prints is no part of the page
            exec(compile(content, str(path), "exec", dont_inherit=True), vars(module))
            found = [
                value() if isinstance(value, Result) else value
                for value in list(vars(module).values())
                if isinstance(value, Derivation)
                or (isinstance(value, Result) and value.__module__ == module.__name__)
            ]
        return list({id(derivation): derivation for derivation in found}.values())
    except (Exception, SystemExit) as error:
        raise Failure(_located(error, path), _status(error)) from error
    finally:
        sys.path.remove(folder)


def _status(error: BaseException) -> Exit:
    from symbolic.proof import Unproved, WrongLine

    if isinstance(error, WrongLine):
        return Exit.REFUTED
    return Exit.UNDECIDED if isinstance(error, Unproved) else Exit.BAD_INPUT


def _located(error: BaseException, path: Path) -> str:
    """The error, under the last line of the user's own file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.lineno, frame.line) for frame in frames if frame.filename == str(path)]
    ours = type(error).__module__.startswith("symbolic.")
    cause = str(error) if ours else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == str(path):
        places, cause = [(error.lineno, error.text)], f"SyntaxError: {error.msg}"
    if not places:
        return f"{path}: {cause}"
    number, line = places[-1]
    return f"{path}, line {number}:\n    {(line or '').strip()}\n{cause}"
