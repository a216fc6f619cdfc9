"""The flags of the commands that read a file, made from `ColumnOptions`."""

from collections.abc import Callable, Iterator
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from dq import spelling
from dq.column_options import Usage, usages
from dq.errors import DqError


def with_column_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put the flags in place of the command's parameter `columns`, which gets those given."""
    options = usages(signature(command).parameters["columns"].annotation)

    @wraps(command)
    def run(**arguments: Any) -> None:
        columns = {}
        for name in options:
            value = arguments.pop(name, None)
            if arguments.pop(f"no_{name}", False):
                if value is not None:
                    raise DqError(
                        f"Give {spelling.flag(name)} or {spelling.flag(f'no_{name}')}, not both."
                    )
                value = False
            if value is not None:
                columns[name] = value
        command(**arguments, columns=columns)

    parameters = [
        parameter.replace(kind=Parameter.KEYWORD_ONLY)
        for own in signature(command).parameters.values()
        for parameter in (_flags(options) if own.name == "columns" else [own])
    ]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _flags(options: dict[str, Usage]) -> Iterator[Parameter]:
    for name, usage in options.items():
        if usage.is_repeatable:
            yield _flag(name, list[str] | None, None, usage.metavar, f"{usage.help} Repeatable.")
        elif usage.help:
            yield _flag(name, str | None, None, usage.metavar, usage.help)
        if usage.if_false:
            yield _flag(f"no_{name}", bool, False, None, usage.if_false)


def _flag(name: str, type: Any, default: Any, metavar: str | None, help: str) -> Parameter:
    annotation = Annotated[type, Option(spelling.flag(name), metavar=metavar, help=help)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
