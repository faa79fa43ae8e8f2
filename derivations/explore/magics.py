"""The `%%check` cell. `%load_ext derivations.explore` turns it on."""

import re
from typing import Any

from IPython.core.magic import no_var_expand


@no_var_expand  # or IPython would run whatever stands in braces as Python
def check(line: str, cell: str) -> Any:
    """Marks each line of the working in this cell. Givens follow %%check, separated by `;`."""
    from symbolic import check_working

    givens = re.split(r"(?<!\\);", line)  # LaTeX's \; is a space
    return check_working(cell, given=[given for given in givens if given.strip()])


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(check, "cell")
