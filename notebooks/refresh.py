"""Runs every notebook and stores its outputs, and redraws the figures in docs/images."""

from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

FOLDER = Path(__file__).parent
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
ILLUSTRATIONS = ("one_head", "destination_maps")
WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    patience = {"timeout": 300, "startup_timeout": 300}
    # Plots are inline whatever the environment says.
    return NotebookClient(
        notebook, extra_arguments=["--matplotlib=inline"], **options, **patience
    ).execute()


def shrunk(png: bytes) -> bytes:
    """A figure needs no more than a palette of colours, which takes a third of the space."""
    picture = Image.open(BytesIO(png)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    picture.save(file := BytesIO(), "png", optimize=True)
    return file.getvalue()


def for_reading(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """A widget dies with its kernel, so only its still form is kept."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop(WIDGET, None)
            if "text/markdown" in data:
                data.pop("text/plain", None)
            if "image/png" in data:
                data["image/png"] = b64encode(shrunk(b64decode(data["image/png"]))).decode()
    notebook.metadata.language_info = {"name": "python"}
    return notebook


def main() -> None:
    from derivations.explore import figure
    from symbolic.present import write

    for path in NOTEBOOKS:
        write(path, nbformat.writes(for_reading(executed(path))) + "\n")
        print(path.name)
    for name in ILLUSTRATIONS:
        figure(name)[0].figure.savefig(image := BytesIO(), dpi=90)
        write(FOLDER.parent / "docs" / "images" / f"{name}.png", shrunk(image.getvalue()))


if __name__ == "__main__":
    main()
