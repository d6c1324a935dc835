"""Makes a formant network that also learns from your own copy of the VTR corpus.

What is made from VTR may not be passed on, so it never replaces the shipped model.
"""

from pathlib import Path

import click
import onnx

from models.formants.recipe import formants
from models.provenance import Run


@click.command(help=__doc__)
@click.option("--vtr", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", required=True, type=click.Path(path_type=Path))
@click.option("--scale", default=1.0, show_default=True, help="Of the examples and the steps.")
def main(vtr: Path, output: Path, scale: float) -> None:
    onnx.save(formants(Run(scale=scale), vtr.resolve()), output)


if __name__ == "__main__":
    main()
