"""Floor 10: the `derive` command. The module NAME holds the subcommand NAME."""

from derivations.cli.group import main

__all__ = ["main"]
