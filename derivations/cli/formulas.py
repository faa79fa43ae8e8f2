"""What the commands that take formulas share."""

import click

given_option = click.option(
    "--given",
    multiple=True,
    metavar="STATEMENT",
    help='A condition, such as "a > 0" or "0 < x < 1". May be repeated.',
)


class TakesFormulas(click.Command):
    """A formula may start with a minus sign: -log(x) holds no option -o."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        names = {name for option in options for name in option.opts}
        take_values = {name for option in options if not option.is_flag for name in option.opts}

        def is_formula(before: str, word: str) -> bool:
            is_negative = word.startswith("-") and not word.startswith("--")
            return is_negative and word not in names and before not in take_values

        pairs = zip(["", *args], args, strict=False)
        return super().parse_args(ctx, [" " * is_formula(*pair) + pair[1] for pair in pairs])
