import os

import pytest

from symbolic.present import pdf, write
from symbolic.terms.outcomes import BadInput


def test_write_replaces_the_file_and_keeps_its_permissions(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text("old")
    path.chmod(0o600)
    write(path, "μ\n")
    assert path.read_bytes() == "μ\n".encode()
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_an_input_is_not_written_over_by_any_of_its_names(tmp_path):
    source, link = tmp_path / "mine.py", tmp_path / "link.tex"
    source.write_text("mine")
    link.symlink_to(source)
    for name in (source, link):
        with pytest.raises(BadInput, match="is an input"):
            write(name, "page", inputs=[source])
    assert source.read_text() == "mine"


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "notes.tex"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="notes.tex: No space left"):
        write(path, "new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_without_tex_it_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInput, match="apt install texlive-latex-base"):
        pdf("")


def test_an_error_of_tex_is_quoted(typeset):
    with pytest.raises(BadInput, match="Undefined control sequence"):
        typeset(r"\documentclass{article}\begin{document}\nonsense\end{document}")


def test_an_overfull_line_is_noticed(typeset):
    with pytest.raises(AssertionError, match="Overfull"):
        typeset(r"\documentclass{article}\begin{document}\rule{20cm}{1pt}\end{document}")
