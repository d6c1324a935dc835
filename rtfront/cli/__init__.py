"""The command line. It wires edges to analysis and holds no logic.

Each command is the `command` of the module of its name. Those modules import the rest of rtfront
inside their functions, which keeps `--help` instant.
"""

import os
import sys
from importlib import import_module

import click

from rtfront.errors import Error
from rtfront.version import VERSION

COMMANDS = (
    "demo",
    "live",
    "serve",
    "devices",
    "subscribe",
    "features",
    "analyze",
    "track",
    "align",
    "measure",
    "review",
    "normalize",
    "plot",
    "adapt",
    "keygen",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
def rtfront() -> None:
    """Marks vowels and consonants as they are spoken, and measures formants."""


def main() -> None:
    # BLAS has no work here, and starting its threads costs time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as some service managers leave them
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        sys.exit(rtfront.main(prog_name="rtfront", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        click.echo(f"rtfront: {error.format_message()} See --help.", err=True)
        sys.exit(error.exit_code)
    except (Error, OSError) as error:
        click.echo(f"rtfront: {error}", err=True)
        sys.exit(1)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except ImportError as error:
        # onnxruntime reports Ctrl-C during its import as a failure to import.
        if isinstance(error.__cause__, KeyboardInterrupt):
            sys.exit(130)
        raise
