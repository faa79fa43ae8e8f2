"""Runs the examples in the README and the docs, a page at a time, in an empty folder.

A `python` block is run, as a doctest if it holds `>>>`. In a `console` block each `$ derive` line
is run, and must print the lines shown under it, where `...` stands for any text. It must succeed,
unless the line ends in a comment such as `# exit 1`. A block with `title="NAME"` is a file.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from derivations.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_python(code, namespace, place):
    if ">>>" not in code:
        exec(compile(code, place, "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(code, {}, place, place, 0)
    test.globs = namespace
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, clear_globs=False).failed == 0, place


def run_console(session, place):
    for example in re.split(r"^\$ ", session.replace("\\\n ", " "), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program != "derive":
            continue
        if any(word.endswith(".pdf") for word in arguments) and not shutil.which("pdflatex"):
            pytest.skip("pdflatex is not installed")
        result = CliRunner().invoke(main, arguments, env={"COLUMNS": "100"}, catch_exceptions=False)
        status = re.search(r"# exit (\d)", command)
        assert result.exit_code == (int(status[1]) if status else 0), f"{place}\n{result.output}"
        if shown.strip():
            pattern = ".*".join(map(re.escape, "".join(shown.split()).split("...")))
            assert re.fullmatch(pattern, "".join(result.output.split())), (
                f"{place}\n{result.output}"
            )


def run_page(page):
    namespace = {"__name__": "__main__"}
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if block.type != "fence":
            continue
        place = f"{page.name}, line {block.map[0] + 1}"
        if title := re.search(r'title="(.+?)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "python":
            run_python(block.content, namespace, place)
        elif block.info == "console":
            run_console(block.content, place)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "block",
    [
        "python\nassert 1 == 2",
        "python\n>>> 1 + 1\n3",
        "console\n$ derive nothing",
        "console\n$ derive --help  # exit 1",
        "console\n$ derive --help\nSomething else",
    ],
)
def test_a_wrong_example_is_caught(block):
    Path("page.md").write_text(f"```{block}\n```\n")
    with pytest.raises(AssertionError):
        run_page(Path("page.md"))
