"""The files that a run of marking writes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.exercises import reports
from derivations.exercises.grading import Script
from derivations.exercises.review import Entry, read_review, review_text
from derivations.exercises.sheet import Sheet
from symbolic.present import Page, pdf, render, write
from symbolic.terms.outcomes import BadInput
from symbolic.workers import Crew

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
            if path == Path("-"):
                raise BadInput("Marks are written to a file, and - is none. Give a name.")
            if not path.parent.is_dir():
                raise BadInput(f"Cannot write {path}: there is no folder {path.parent}.")
        uses = {os.path.realpath(path): "an input" for path in (self.sheet.path, self.export)}
        for path in (*tables, *self._results(names).values(), *self._pages(names).values()):
            if use := uses.get(real := os.path.realpath(path)):
                raise BadInput(f"{path} is {use}, and would be lost. Choose another name.")
            uses[real] = "another output"
        if self.feedback and self.page_format == "pdf":
            pdf(render([Page("", "", blocks=(("A trial.",),))], "latex", standalone=True))
        self.decisions()

    def write(
        self, scripts: Sequence[Script], decisions: Mapping[str, Entry], crew: Crew
    ) -> list[str]:
        """Replaces each file whole, and the marks last. Returns the pages that failed, and why."""
        names = reports.file_names(script.student.id for script in scripts)
        pages, faults = self._pages(names), []

        def lost(script: Script, cause: str) -> None:
            faults.append(f"The page of {script.student.id} {cause}")

        for script, page in crew.run(self._page, scripts if pages else (), lost, "feedback pages"):
            if page is None:  # an earlier run's page would pass for this one
                pages[script.student.id].unlink(missing_ok=True)
            else:
                self._save(pages[script.student.id], page)
        for path, script in zip(self._results(names).values(), scripts, strict=False):
            self._save(path, reports.gradescope_json(self.sheet, script))
        if self.canvas:
            self._save(
                self.canvas, reports.canvas_csv(scripts, self.assignment or self.sheet.title)
            )
        pending = [entry for script in scripts for entry in script.pending]
        if pending or self.review_list.exists():
            self._save(self.review_list, review_text(pending, decisions))
        self._save(self.marks, reports.marks_csv(scripts))
        return faults

    @property
    def written(self) -> list[Path]:
        paths = (self.marks, self.review_list, self.canvas, self.gradescope, self.feedback)
        return [path for path in paths if path and path.exists()]

    def _save(self, path: Path, content: str | bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, content, (self.sheet.path, self.export))

    def _page(self, script: Script) -> str | bytes:
        is_pdf, pages = self.page_format == "pdf", reports.feedback_pages(self.sheet, script)
        text = render(pages, "latex" if is_pdf else self.page_format, True, self.sheet.title)
        return pdf(text) if is_pdf else text
