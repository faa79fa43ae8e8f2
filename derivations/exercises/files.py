"""The files that a run of marking writes."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.exercises import reports
from derivations.exercises.grading import Script
from derivations.exercises.review import Entry, read_review, review_text
from derivations.exercises.sheet import Sheet
from symbolic.present import pdf, render, write
from symbolic.terms.outcomes import BadInput

SUFFIXES = {"markdown": ".md", "text": ".txt", "latex": ".tex", "pdf": ".pdf"}


@dataclass(frozen=True)
class Files:
    sheet: Sheet
    export: Path
    marks: Path
    review: Path | None = None
    canvas: Path | None = None
    assignment: str | None = None
    gradescope: Path | None = None
    feedback: Path | None = None
    page_format: str = "markdown"

    @property
    def review_list(self) -> Path:
        if self.review:
            return self.review
        is_stream = self.marks.exists() and not self.marks.is_file()
        return (
            Path("marks-review.csv")
            if is_stream
            else self.marks.with_name(f"{self.marks.stem}-review.csv")
        )

    def decisions(self) -> dict[str, Entry]:
        entries = read_review(self.review_list)
        for entry in entries.values():
            if entry.exercise in self.sheet.questions:
                entry.decision(self.sheet[entry.exercise].points)
        return entries

    def _results(self, names: Mapping[str, str]) -> dict[str, Path]:
        if not (place := self.gradescope):
            return {}
        if place.suffix.lower() != ".json":
            return {id: place / name / "results.json" for id, name in names.items()}
        if len(names) > 1:
            raise BadInput(
                f"{place} can hold the results of one student, and there are {len(names)}. "
                "Give --gradescope a folder."
            )
        return dict.fromkeys(names, place)

    def _pages(self, names: Mapping[str, str]) -> dict[str, Path]:
        folder, suffix = self.feedback, SUFFIXES[self.page_format]
        return {id: folder / (name + suffix) for id, name in names.items()} if folder else {}

    def check(self, students: Sequence[str]) -> None:
        """Refuses now whatever would fail, or lose a file, once the marking is done."""
        names = reports.file_names(students)
        tables = [path for path in (self.marks, self.review_list, self.canvas) if path]
        for path in tables:
            if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
                raise BadInput(f"{path} would be written as CSV. End its name in .csv.")
            if not path.parent.is_dir():
                raise BadInput(f"Cannot write {path}: there is no folder {path.parent}.")
        uses = {os.path.realpath(path): "an input" for path in (self.sheet.path, self.export)}
        for path in (*tables, *self._results(names).values(), *self._pages(names).values()):
            if use := uses.get(real := os.path.realpath(path)):
                raise BadInput(f"{path} is {use}, and would be lost. Choose another name.")
            uses[real] = "another output"
        self.decisions()

    def write(self, scripts: Sequence[Script], decisions: Mapping[str, Entry]) -> list[Path]:
        """Each file is replaced whole, and the marks last. Returns the files and folders."""
        pending = [entry for script in scripts for entry in script.pending]
        inputs, written = (self.sheet.path, self.export), []
        if pending or self.review_list.exists():
            write(self.review_list, review_text(pending, decisions), inputs)
            written.append(self.review_list)
        for path, content in self._extras(scripts):
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path, content, inputs)
        write(self.marks, reports.marks_csv(scripts), inputs)
        return [self.marks, *written, *filter(None, (self.canvas, self.gradescope, self.feedback))]

    def _extras(self, scripts: Sequence[Script]) -> Iterator[tuple[Path, str | bytes]]:
        names = reports.file_names(script.student.id for script in scripts)
        results, pages = self._results(names), self._pages(names)
        for script in scripts:
            if results:
                yield results[script.student.id], reports.gradescope_json(self.sheet, script)
            if pages:
                yield pages[script.student.id], self._page(script)
        if self.canvas:
            yield self.canvas, reports.canvas_csv(scripts, self.assignment or self.sheet.title)

    def _page(self, script: Script) -> str | bytes:
        is_pdf, pages = self.page_format == "pdf", reports.feedback_pages(self.sheet, script)
        text = render(pages, "latex" if is_pdf else self.page_format, True, self.sheet.title)
        return pdf(text) if is_pdf else text
