"""Click commands whose help and errors come from the catalogues.

`@command("hit")` takes its help from `help.hit.about`. A parameter `at` takes `help.hit.at`, or failing
that `help.option.at`. An optional `help.hit.example` ends the page.
"""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from balafre.base import limits
from balafre.base.files import at_home
from balafre.base.names import fold, nearest
from balafre.base.numbers import parse_whole, within
from balafre.base.refusal import Refusal, located
from balafre.cli.formulas import with_signs_joined
from balafre.cli.registry import COMMANDS
from balafre.cli.session import Session
from balafre.rules.terms import FIELDS
from balafre.text.language import CODES, Language, capital

Handler = Callable[..., None]
Decorator = Callable[[Handler], Handler]


def session_of(context: click.Context) -> Session:
    return context.find_root().ensure_object(Session)


class Whole(click.ParamType[int]):
    name = "N"

    def __init__(self, unit: str = "") -> None:
        self._unit = unit

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if isinstance(value, int):
            return value
        with located("at-option", option=param.opts[0]) if isinstance(param, click.Option) else nullcontext():
            return parse_whole(value.removesuffix(self._unit) or value)


class Pair(click.ParamType[tuple[str, str]]):
    name = "K=V"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, str]:
        key, equals, given = str(value).partition("=")
        if not equals:
            raise Refusal("cli.error.pair", option=param.opts[0] if param else "", typed=value)
        return key.strip(), given.strip()


class File(click.ParamType[Path]):
    name = "F"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if not value or "\0" in str(value):
            raise Refusal("file-missing", path=f'"{value}"')
        return at_home(value)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        return click.Path().shell_complete(ctx, param, incomplete)


WHOLE, PERCENT, PAIR, FILE = Whole(), Whole("%"), Pair(), File()


def _share(context: click.Context, param: click.Parameter, value: Any) -> None:
    if value is None or value is False:
        return
    session = session_of(context)
    if session.held is not None and param.name != "seed":
        raise Refusal("cli.error.script-option", option=param.opts[0])
    if param.name == "lang":
        if value.lower() not in CODES:
            raise Refusal(
                "at-option", option="--lang", cause=Refusal("not-a-choice", typed=value, choices=CODES)
            )
        session.say = Language(value.lower())
        return
    if param.name == "seed":
        within(FIELDS["seed"], value, -limits.SEED, limits.SEED)
    setattr(session, str(param.name), value)


def shared_options() -> list[click.Parameter]:
    common: dict[str, Any] = {"expose_value": False, "is_eager": True, "callback": _share}
    return [
        click.Option(["--file", "--fichier", "file"], type=FILE, **common),
        click.Option(["--lang", "--langue", "lang"], metavar="fr|en", shell_complete=among(CODES), **common),
        click.Option(["--json"], is_flag=True, **common),
        click.Option(["--seed", "--graine", "seed"], type=WHOLE, **common),
    ]


def among(choices: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda _context, _param, typed: [choice for choice in choices if choice.startswith(typed)]


class Spoken(click.Command):
    section = "help"

    def about(self, say: Language) -> str:
        return say(f"{self.section}.{self.name}.about")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, with_signs_joined(args))
        except click.UsageError as error:
            raise self._refusal(ctx, error) from None

    def _refusal(self, context: click.Context, error: click.UsageError) -> Refusal:
        say = session_of(context).say
        usage = self.usage(say)
        if isinstance(error, click.NoSuchOption):
            if error.option_name[1:2].isdigit():
                return Refusal("cli.error.negative", usage=usage)
            known = [name for param in self.get_params(context) for name in param.opts if name[0] == "-"]
            close = nearest(error.option_name, known, cutoff=0.65)
            code = "cli.error.option-near" if close else "cli.error.option"
            return Refusal(code, option=error.option_name, nearest=close, usage=usage)
        if isinstance(error, click.MissingParameter) and error.param:
            return Refusal("cli.error.missing", what=self._label(say, error.param), usage=usage)
        if isinstance(error, click.BadOptionUsage):
            flags = [name for each in self.params if getattr(each, "is_flag", False) for name in each.opts]
            code = "cli.error.flag-value" if error.option_name in flags else "cli.error.option-value"
            return Refusal(code, option=error.option_name)
        return Refusal("cli.error.extra", usage=usage)

    def _label(self, say: Language, param: click.Parameter) -> str:
        if isinstance(param, click.Option):
            return param.opts[0]
        own = f"{self.section}.{self.name}.argument.{param.name}"
        return say(own if say.has(own) else f"help.argument.{param.name}")

    def usage(self, say: Language) -> str:
        pieces = ["balafre", str(self.name)]
        for param in self.params:
            if isinstance(param, click.Argument):
                label = self._label(say, param)
                label += "…" if param.nargs == -1 and "…" not in label else ""
                pieces.append(label if param.required else f"[{label}]")
        return " ".join([*pieces, "[OPTIONS]"])

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        say = session_of(ctx).say
        formatter.write(f"{say('help.usage', usage=self.usage(say))}\n\n")
        formatter.write_text(self.about(say))
        if listed := COMMANDS.get(str(self.name)):
            formatter.write_text(say("help.aliases", aliases=", ".join(listed.aliases)))
        self.format_commands_list(ctx, formatter)
        rows = [self._row(say, param) for param in self.get_params(ctx) if isinstance(param, click.Option)]
        formatter.write(f"\n{say('help.options')}\n")
        with formatter.indentation():
            formatter.write_dl(rows, col_max=36)
        if say.has(example := f"{self.section}.{self.name}.example"):
            formatter.write(f"\n{say('help.example')}\n")
            formatter.write("".join(f"  {line}\n" for line in say(example).split("\n")))

    def format_commands_list(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """Only the root has one."""

    def _row(self, say: Language, option: click.Option) -> tuple[str, str]:
        """An option's second name is its French alias."""
        names = ", ".join(option.opts if say.code == "fr" else option.opts[:1])
        names += "".join(f" / {name}" for name in option.secondary_opts[:1])
        if not option.is_flag:
            names += f" {option.metavar or (option.type.name if option.type is not click.STRING else '…')}"
        name = "help" if "--help" in option.opts else option.name
        own = f"{self.section}.{self.name}.{name}"
        key = own if say.has(own) else f"help.option.{name}"
        # A field of the sheet that needs no explaining goes by its name.
        return names, say(key) if say.has(key) else f"{capital(say.value(FIELDS[str(name)]))}."


def command(name: str, section: str = "help") -> Callable[[Handler], Spoken]:
    """The function receives the session, then its parameters. `section` is the catalogue of its help."""

    def build(handler: Handler) -> Spoken:
        def run(**values: object) -> None:
            handler(session_of(click.get_current_context()), **values)

        params = [*reversed(getattr(handler, "__click_params__", [])), *shared_options()]
        built = Spoken(name, params=params, callback=run)
        built.section = section
        return built

    return build


def several(*decorators: Decorator) -> Decorator:
    def apply(handler: Handler) -> Handler:
        for decorator in reversed(decorators):
            handler = decorator(handler)
        return handler

    return apply


def command_named(typed: str) -> str:
    """The English name of a command, from either language."""
    if typed in COMMANDS:
        return typed
    names = {fold(alias): (name, alias) for name, each in COMMANDS.items() for alias in (name, *each.aliases)}
    if fold(typed) in names:
        return names[fold(typed)][0]
    close = nearest(fold(typed), names)
    code = "cli.error.command-near" if close else "cli.error.command"
    raise Refusal(code, typed=typed, nearest=names[close][1] if close else None)


def load(name: str) -> Spoken:
    module = __import__(f"balafre.cli.commands.{COMMANDS[name].module}", fromlist=["_"])
    return next(each for each in vars(module).values() if isinstance(each, Spoken) and each.name == name)
