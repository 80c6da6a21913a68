"""A group of verbs that imports only the one that is run, and refuses a repeated option."""

from collections import Counter
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click


class LazyGroup(click.Group):
    """`verbs` maps each verb to `module:function`, where the module is in cruet.cli."""

    def __init__(
        self, *arguments: Any, verbs: Mapping[str, str] | None = None, **settings: Any
    ) -> None:
        super().__init__(*arguments, **settings)
        self._verbs = verbs or {}

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name), rest)
        return name, command, rest

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *self._verbs})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # A misspelt verb loads them all, so that click can suggest the nearest.
        known = cmd_name in self.list_commands(ctx)
        for name, place in self._verbs.items():
            if name == cmd_name or not known:
                module, _, function = place.partition(":")
                self.add_command(getattr(import_module(f"cruet.cli.{module}"), function), name)
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wrap each verb's first sentence, where click would cut it short."""
        verbs = ((name, self.get_command(ctx, name)) for name in self.list_commands(ctx))
        rows = [
            (name, verb.get_short_help_str(200)) for name, verb in verbs if verb and not verb.hidden
        ]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


def _refuse_repeats(context: click.Context, arguments: list[str]) -> None:
    """click would take the last value, and drop the others without a word."""
    *_, given = context.command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if (
            times > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            raise click.UsageError(f"{option.opts[0]} takes one value, and is given {times} times")


def all_commands(context: click.Context) -> Iterator[click.Context]:
    """This context, then one for each verb below it."""
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from all_commands(click.Context(command, context, name))
