import matplotlib
import pytest

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")


@pytest.fixture
def drawn():
    """The x and y of a plot's curve, mean, mode or maximum."""

    def points(ax, part="curve"):
        (line,) = (line for line in ax.lines if line.get_gid() == part)
        return line.get_xydata().T

    return points


@pytest.fixture
def key():
    return lambda ax: [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.fixture
def click():
    """Calls a button's callbacks directly: `Button.click` would only log what they raise."""

    def press(button):
        assert not button.disabled
        for callback in button._click_handlers.callbacks:
            callback(button)

    return press
