import os
import shutil

import pytest


def _forbid_skip(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


@pytest.fixture
def typeset():
    """Compiles a LaTeX document, and fails on anything that a lecturer would have to mend."""
    from symbolic.present.files import compile_latex

    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def compiled(document):
        pdf, log = compile_latex(document)
        faults = (
            "Overfull",
            "undefined references",
            "multiply defined",
            "Missing character",
            "Rerun",
        )
        assert [line for line in log.splitlines() if any(f in line for f in faults)] == []
        return pdf

    return compiled
