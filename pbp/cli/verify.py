"""Checking the dice, for anyone, with no configuration."""

import json
import sys
from pathlib import Path

import click

from pbp.cli.common import terminal_language
from pbp.errors import InputError, PbpError
from pbp.messages import LANGUAGES, Language, Message

_language_option = click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default=terminal_language,
    help="Default: your system's.",
)


@click.command()
@click.argument("sources", metavar="FILE…|URL", nargs=-1, required=True)
@_language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def verify(sources: tuple[str, ...], language: Language, as_json: bool) -> None:
    """Check the dice of a thread, saved pages, pasted text or a log."""
    from pbp.dice.verdict import as_data, as_lines, first_failure, verdict
    from pbp.game.audit import audit

    try:
        report = audit(sources)
    except PbpError as error:
        sys.exit(f"pbp: {error.message.text(language)}")
    if as_json:
        click.echo(json.dumps(as_data(report, language), ensure_ascii=False, indent=2))
    elif report.scenes:
        click.echo("\n".join(as_lines(report, language)))
    if not report.passed:
        sys.exit(f"pbp: {first_failure(report, language)}")
    if not as_json:
        click.echo(verdict(report).text(language))


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@_language_option
def verifier(file: Path | None, language: Language) -> None:
    """Write the page with which players check the dice.

    It is one HTML file that works with no server and no network. Without FILE it goes to standard output.
    """
    from pbp.render.verifier import verifier_page

    page = verifier_page(language)
    if file is None:
        click.echo(page)
        return
    try:
        file.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(
            "{file} cannot be written: {reason}. Name a file in a folder of yours.", file=file, reason=error.strerror
        ) from None
    click.echo(Message("Wrote {file}. Give it to your players: it opens in any browser.", file=file).text(language))


COMMANDS = [verify, verifier]
