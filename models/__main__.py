"""Makes the shipped weights: those that are named, or else all, in order.

A run that was stopped goes on from the last stage that it finished.
"""

import gc
import json
import pkgutil
from pathlib import Path

import click
import numpy as np
import onnx
import torch

from models.provenance import Run, stamp
from rtfront.analysis.landmarks.detectors import WEIGHTS

# Each takes a `Run`, and gives values by name, or an ONNX model. It may use the weights above it.
RECIPES = {
    "pitch.npz": "models.pitch.recipe:pitch",
    "phones.npz": "models.landmarks.recipes:phones",
    "landmarks-learned.npz": "models.landmarks.recipes:learned",
    "landmarks-paper.npz": "models.landmarks.recipes:paper",
    "formants.onnx": "models.formants.recipe:formants",
    "reference-formants.json": "models.laff.recipes:reference_formants",
    "laff.npz": "models.laff.recipes:detectors",
    "lexicon.npz": "models.laff.recipes:lexicon",
    "words.npz": "models.words.recipe:judges",
    "doubt.npz": "models.doubt:doubt",
}
FILES = {Path(file).stem: file for file in RECIPES}


def save(path: Path, made: dict[str, np.ndarray] | onnx.ModelProto, provenance: str) -> None:
    if isinstance(made, dict) and path.suffix == ".json":
        text = json.dumps(made | {"provenance": json.loads(provenance)}, ensure_ascii=False)
        path.write_text(text + "\n", "utf-8")
    elif isinstance(made, dict):
        np.savez(path, allow_pickle=False, **made, provenance=np.array(provenance))
    else:
        made.metadata_props.add(key="provenance", value=provenance)
        onnx.save(made, path)


def provenance_of(path: Path) -> dict[str, object]:
    if path.suffix == ".json":
        return json.loads(path.read_text("utf-8")).get("provenance", {})
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return json.loads(str(arrays.get("provenance", "{}")))
    properties = {p.key: p.value for p in onnx.load(path).metadata_props}
    return json.loads(properties.get("provenance", "{}"))


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(FILES)))
@click.option("--scale", default=1.0, show_default=True, help="Of the examples and the steps.")
@click.option("--seed", default=0, show_default=True)
@click.option("--out", default=WEIGHTS, type=click.Path(file_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only compare each file's origin with this run's.")
def main(names: tuple[str, ...], scale: float, seed: int, out: Path, check: bool) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    gc.set_threshold(100_000)  # or it goes through half a million labels again and again
    run = Run(seed, scale)
    for file in (FILES[name] for name in names or FILES):
        recipe = pkgutil.resolve_name(RECIPES[file])
        if check:
            stored, today = provenance_of(out / file), json.loads(stamp(recipe, run))
            other = ", ".join(name for name in today if stored.get(name) != today[name])
            print(f"{file}: {f'differs in {other}' if other else 'made by this recipe'}")
        else:
            out.mkdir(parents=True, exist_ok=True)
            save(out / file, recipe(run), stamp(recipe, run))


if __name__ == "__main__":
    main()
