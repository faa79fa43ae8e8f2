"""Real JupyterLab, on loopback, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from notebooks.refresh import NOTEBOOKS

PATIENCE = 180  # seconds
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
CELLS = [
    "%load_ext derivations.explore\nfrom derivations import explore",
    "explore.beta_sliders(2, 5)",
    "from derivations.exercises import load_sheet\nexplore.answer_box(load_sheet('beta')['mean'])",
    "explore.reveal('beta.mean')",
    "explore.coin()",
    "%%check a > 0\n(a+1)^2 = a^2 + 1",
]
BROKEN = r"$x^$ $\nosuchcommand$"


def stored_mathematics():
    """All the Markdown of the six notebooks, written and derived."""
    for path in NOTEBOOKS:
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "markdown":
                yield cell.source
            yield from (o.get("data", {}).get("text/markdown", "") for o in cell.get("outputs", []))


@pytest.fixture
def lab(tmp_path):
    """The address of a server that keeps all its files in a temporary folder."""
    cells = [*map(nbformat.v4.new_code_cell, CELLS)]
    cells += map(nbformat.v4.new_markdown_cell, [BROKEN, "\n\n".join(stored_mathematics())])
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "try.ipynb")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    token = secrets.token_hex()
    environment = {**os.environ, **dict.fromkeys(homes, str(tmp_path)), "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--allow-root", "--expose-app-in-browser", *OFFLINE]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(tmp_path.glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            port = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/try.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 3000})
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        yield page
        browser.close()


def pixels(image):
    image.evaluate("image => image.decode()")
    return image.screenshot()


def test_a_student_at_work(page, lab):
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    cells = map(page.locator(".jp-Cell").nth, range(1, 8))
    sliders, box, steps, coin, working, broken, course = cells
    expect(working).to_contain_text("Link 1 is wrong")
    expect(working.locator("mjx-container").first).to_be_visible()

    picture = sliders.locator("img.widget-image")
    before, source = pixels(picture), picture.get_attribute("src")
    sliders.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", source)
    assert pixels(picture) != before

    box.get_by_placeholder("Your answer").fill("a/b")
    expect(box).to_contain_text("Read as")
    box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("Wrong")
    box.get_by_placeholder("Your answer").fill("1 - b/(a+b)")
    expect(box).not_to_contain_text("Wrong")  # the kernel has the new answer
    box.get_by_placeholder("Your answer").press("Enter")
    expect(box).to_contain_text("Right")
    expect(box.locator(".widget-output").nth(1).locator("mjx-container")).to_be_visible()

    steps.get_by_role("button", name="Next step").click()
    expect(steps).to_contain_text("1 of")
    coin.get_by_role("button", name="Add a head").click()
    expect(coin).to_contain_text("Maximum likelihood")

    expect(course.locator("mjx-container").nth(100)).to_be_attached()
    assert "$" not in course.locator(".jp-RenderedMarkdown").inner_text()
    # MathJax shows a fault as an error box, and an unknown command in red.
    faults = "mjx-merror, mjx-container [style*='color: red'], [data-mime-type$='stderr']"
    expect(broken.locator(faults)).to_have_count(2)
    assert page.locator(faults).count() == 2
