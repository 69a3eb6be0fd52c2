"""`pbp try`: scripted rounds, with no game and no state."""

from pathlib import Path

import click


@click.command("try")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the final state, one JSON line a file.")
def trial(files: tuple[Path, ...], as_json: bool) -> None:
    """Play scripted rounds, with no game and no state."""
    import json

    from pbp.inputs.toml import read_toml
    from pbp.rules.script import run_script

    for file in files:
        played = run_script(read_toml(file), str(file))
        for warning in played.scene.warnings:
            click.echo(f"pbp: {warning}", err=True)
        click.echo(json.dumps(played.summary, ensure_ascii=False, indent=None if as_json else 2))


COMMANDS = [trial]
