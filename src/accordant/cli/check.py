from typing import Any

import click

from accordant.cli.labels import reading_options
from accordant.cli.scoring import encoding_option, json_option

ERRORS_FOUND = 1


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--task", metavar="NAME", help="Read the files as this command would; by default their content decides.")
@click.option("--relations", metavar="MAP", help="The allowed RST relations: a two-column file or a bundled map.")
@json_option
@encoding_option
@reading_options
def check(paths: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Validate annotation files, and score nothing.

    A PATH is a file in any format that Accordant reads, a profile, or a folder. The exit status is 1 on errors.
    """
    from accordant.tasks.check import check

    checked = check(*paths, **options)
    click.echo(checked.to_json().encode() if as_json else str(checked))
    if checked.errors:
        click.get_current_context().exit(ERRORS_FOUND)
