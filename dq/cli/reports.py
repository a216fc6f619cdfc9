"""Commands that write pages: the report, the reproductions and the demonstration."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from dq import defaults
from dq.cli.options import Db, Format, Seed
from dq.cli.printing import show, show_titled, write

app = Typer()

Out = Annotated[Path, Option(metavar="DIR", help="The folder to write to.")]
Open = Annotated[bool, Option("--open", help="Show the report in a browser.")]


@app.command(epilog="Example: dq report --out site --open")
def report(out: Out = Path(defaults.REPORT_FOLDER), open: Open = False, db: Db = None) -> None:
    """Write the findings and results in the database as an HTML site."""
    from dq.presentation.report import site

    print(site.report(out, open=open, db=db))


@app.command(epilog="Example: dq reproduce hosseini2016 --out gis-study")
def reproduce(
    paper: Annotated[str, Argument(metavar="PAPER", help="gray2011 or hosseini2016.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder to write to.  [default: dq-PAPER]")
    ] = None,
    repeats: Annotated[
        int | None,
        Option(
            metavar="R",
            help="Repetitions of Gray's forest or of GIS.  [default: the papers' 10 and 30]",
        ),
    ] = None,
    seed: Seed = defaults.SEED,
    format: Format = "table",
) -> None:
    """Recompute a paper's tables and figures, beside the published ones.

    It works in a temporary database. The forests of gray2011 take a minute; --repeats 1 is quicker.
    """
    from dq.presentation import cells, reproductions
    from dq.reproduction.published import every_value

    found = reproductions.write(paper, out, repeats, seed)
    if format == "table":
        headlines = {title: cells.readable(table) for title, table in found.headlines.items()}
        show_titled(every_value(found.tables), format, headlines)
    else:
        show(every_value(found.tables), format)


@app.command(epilog="Example: dq demo --out tour")
def demo(out: Out = Path(defaults.DEMO_FOLDER)) -> None:
    """Run the whole workflow on a bundled sample, offline."""
    from rich.console import Console

    from dq.presentation import demo as tour

    console = Console(highlight=False, markup=False, soft_wrap=True)
    summary = []

    def show_step(step: tour.Step) -> None:
        console.print(f"\n# {step.purpose}", style="dim")
        console.print(f"$ {step.command}", style="bold")
        if (result := step.run()) is None:
            return
        if step.as_text:
            write(step.as_text(result).rstrip() + "\n")
        else:
            show(result, "table")
        if step.conclusion:
            summary.append(step.conclusion(result))

    index = tour.demo(out, on_step=show_step)
    console.print("\nSummary, of synthetic data that says nothing of real software", style="bold")
    console.print(*(f"- {sentence}" for sentence in summary), sep="\n")
    console.print(f"\nThe report is {index}", style="bold")
    console.print(f"The commands above also work by hand, in {out}. Next, try `dq audit FILE`.")
