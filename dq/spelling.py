"""Options and commands in a message, spelt as its reader would type them: flags or keywords."""

import shlex
from typing import Any

on_command_line = False
"""The command line sets this as it starts."""

_FLAGS = {"parameters": "param", "ids": "id", "datasets": "list"}


def option(name: str, value: Any = None) -> str:
    """An option by its keyword, with a value if one is given.

    >>> option("label"), option("label", "bug count"), option("header", False)
    ('label=', "label='bug count'", 'header=False')
    """
    if not on_command_line:
        return f"{name}={'' if value is None else repr(value)}"
    return _shell_option(name, value)


def _shell_option(name: str, value: Any) -> str:
    spelt = flag(f"no_{name}" if value is False else name)
    is_bare = value is None or isinstance(value, bool)
    return spelt if is_bare else f"{spelt} {shlex.quote(str(value))}"


def flag(name: str) -> str:
    """The flag for a keyword."""
    return f"--{_dashed(name)}"


def command(name: str, /, *arguments: str, **options: Any) -> str:
    """A call of one of dq's functions, in backticks.

    >>> command("clean", "cm1", recipe="shepperd")
    "`dq.clean('cm1', recipe='shepperd')`"
    """
    if on_command_line:
        return f"`{command_line(name, *arguments, **options)}`"
    given = [option(keyword, value) for keyword, value in options.items()]
    return f"`dq.{name}({', '.join([*map(repr, arguments), *given])})`"


def command_line(name: str, /, *arguments: str, **options: Any) -> str:
    """A command as a shell takes it, whichever interface is in use: for text that is stored.

    >>> command_line("clean", "cm1", recipe="shepperd")
    'dq clean cm1 --recipe shepperd'
    """
    given = [_shell_option(keyword, value) for keyword, value in options.items()]
    return " ".join(["dq", _dashed(name), *map(_shell_word, arguments), *given])


def _dashed(name: str) -> str:
    return _FLAGS.get(name, name).replace("_", "-")


def _shell_word(text: str) -> str:
    """A query reads better in double quotes than with each of its own quotes escaped."""
    is_plain_query = "'" in text and not set(text) & set('"$`\\!')
    return f'"{text}"' if is_plain_query else shlex.quote(text)
