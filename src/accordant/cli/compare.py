import click

from accordant.cli.scoring import encoding_option, json_option, terminal_width


@click.command()
@click.argument("old", metavar="OLD.json")
@click.argument("new", metavar="NEW.json")
@click.option("--all", "everything", is_flag=True, help="Print every score.")
@json_option
@encoding_option
def compare(old: str, new: str, everything: bool, as_json: bool, encoding: str) -> None:
    """Two rounds of annotation: did agreement change?

    Give two results that --json printed, scored with the same settings.
    """
    from accordant.tasks.compare import compare

    changes = compare(old, new, encoding=encoding)
    click.echo(changes.to_json().encode() if as_json else changes.summary(everything, terminal_width()))
