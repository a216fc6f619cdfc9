"""The `dq` command. Each subcommand parses, calls the library and prints."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from dq import __version__, spelling
from dq.cli import audit, checks, datasets, experiments, ingest, reports
from dq.cli.interrupts import stop_queries_on_ctrl_c
from dq.cli.printing import CLOSED_PIPE, prepare_streams, print_error, printing_notes

app = typer.Typer(
    help="Audit, cleanse and learn from software defect data, in SQL views over DuckDB.",
    epilog="Start with `dq demo`, or `dq audit FILE` on a file of your own.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for commands in (audit, ingest, datasets, checks, experiments, reports):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _before_any_command(
    context: typer.Context,
    db: Annotated[Path | None, typer.Option(hidden=True)] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"dq {__version__}")
        raise typer.Exit
    if not context.invoked_subcommand:
        context.fail("Missing command.")
    if db:
        os.environ["DQ_DB"] = str(db)


def main() -> None:
    """Exit with 0 if all is well, 1 if the data failed a check, 2 if dq could not do the job."""
    # Collecting the objects of numba or Polars, as they load and on the way out, would take
    # tenths of a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    spelling.on_command_line = True
    stop_queries_on_ctrl_c()
    prepare_streams()
    try:
        with printing_notes():
            app(prog_name="dq")
    except SystemExit as stop:
        # Typer exits with 1 on a closed pipe too, and on the EOFError of a file that is cut short.
        if isinstance(stop.__context__, BrokenPipeError):
            sys.exit(CLOSED_PIPE)
        if not isinstance(stop.__context__, typer.Abort):
            raise
        print_error(stop.__context__)
    except KeyboardInterrupt:
        sys.exit(130)
    except BaseException as error:  # A panic in Polars is no Exception.
        print_error(error)
    sys.exit(2)
