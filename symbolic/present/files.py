"""Reading a file within a limit, writing one without losing another, and making a PDF."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from symbolic.syntax.decoding import decoded
from symbolic.terms.outcomes import BadInput

PDF_SECONDS = 300
INSTALL_TEX = (
    "A PDF needs pdflatex, which is not installed. On Debian or Ubuntu run\n"
    "  sudo apt install texlive-latex-base texlive-latex-recommended texlive-pictures\n"
    "On macOS install MacTeX, and on Windows MiKTeX. "
    "Or write a .tex file with --standalone, and compile it elsewhere."
)


def read_bytes(path: Path, largest: int, advice: str = "") -> bytes:
    """`advice` says what to do with a file of more than `largest` bytes."""
    try:
        with path.open("rb") as file:
            data = b"" if (size := path.stat().st_size) > largest else file.read(largest + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    if max(size, len(data)) > largest:
        raise BadInput(f"{path} is larger than {largest / 10**6:g} MB. {advice}".rstrip())
    return data


def read_text(path: Path, largest: int, advice: str = "") -> str:
    return as_text(read_bytes(path, largest, advice), str(path))


def as_text(data: bytes, name: str, remedy: str = "Save it as UTF-8.") -> str:
    """In whichever encoding it was saved, with every line ending in a line feed."""
    if (text := decoded(data)) is None or "\0" in text:
        raise BadInput(f"{name} is not a text file. {remedy}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write(path: Path | str, content: str | bytes, inputs: Iterable[Path | str] = ()) -> None:
    """Replace the file whole or not at all, and refuse if it is one of the `inputs`."""
    target = Path(path)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if target.exists() and any(Path(p).exists() and target.samefile(p) for p in inputs):
        raise BadInput(f"{path} is an input, and would be lost. Choose another name to write to.")
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def pdf(document: str) -> bytes:
    return compile_latex(document)[0]


def compile_latex(document: str) -> tuple[bytes, str]:
    """The PDF and the log of a whole document, with its references resolved."""
    import subprocess
    import tempfile

    if not (pdflatex := shutil.which("pdflatex")):
        raise BadInput(INSTALL_TEX)
    command = [pdflatex, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "pages"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "pages.tex")
        source.write_text(document, encoding="utf-8")
        # The contents appear in the second pass, and may move the pages that they list.
        for _ in range(3):
            try:
                run = subprocess.run(command, cwd=folder, capture_output=True, timeout=PDF_SECONDS)
            except subprocess.TimeoutExpired:
                raise BadInput(f"pdflatex did not finish in {PDF_SECONDS} s.") from None
            log = run.stdout.decode(errors="replace")
            if run.returncode:
                cause = log[max(log.find("\n!"), 0) :].strip().splitlines()[:6]
                raise BadInput("\n".join(["pdflatex stopped:", *cause]))
            if "Rerun" not in log and "No file pages.toc" not in log:
                break
        return source.with_suffix(".pdf").read_bytes(), log
