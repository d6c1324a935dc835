"""Adapts the formant model to a user's own corrected measurements."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from rtfront.analysis.formants.adaptation import Token, fit_tokens, run_core
from rtfront.analysis.formants.adapter import Adapter, identity
from rtfront.analysis.formants.model import SHIPPED, FormantModel, load_model, not_a_model
from rtfront.analysis.formants.segments import prepare
from rtfront.analysis.sound.channels import to_speech
from rtfront.analysis.sound.samples import check_channel, check_rate
from rtfront.edges.adapt.correction_table import Correction, read_corrections
from rtfront.edges.audio.recordings import StrPath
from rtfront.edges.audio.sound import naming, open_sound, read_spans
from rtfront.edges.tables.atomic import check_outputs, write_output
from rtfront.edges.tables.column_names import parse_names
from rtfront.errors import InputError

FEWEST_ROWS = 10
_OVERRUN = 0.025  # s that a window or a rounded time may reach past the end of its sound


@dataclass(frozen=True)
class Adaptation:
    """What `adapt` did. Errors are mean absolute Hz, by name ("f1"...), of the formants given."""

    path: Path
    rows: int
    before: dict[str, float]
    # Each row is scored by a fit that held it out.
    after: dict[str, float]

    def __str__(self) -> str:
        lines = [f"Mean error in Hz on held-out rows ({self.rows} in all)", "    before   after"]
        lines += [f"{n.upper()} {self.before[n]:7.1f} {self.after[n]:7.1f}" for n in self.before]
        # In shares of the formants, which are about as 1 to 3 to 5. Not in shares of the errors:
        # a formant that was accepted as measured has next to none.
        if sum((self.after[n] - self.before[n]) / (2 * int(n[1]) - 1) for n in self.before) >= 0:
            lines.append("Adapting did not help: keep the model that you have, or add rows.")
        return "\n".join([*lines, f"Wrote {self.path}"])


def adapt(
    corrections: StrPath,
    output: StrPath | None = None,
    *,
    model: StrPath | None = None,
    channel: int | None = None,
    columns: Mapping[str, str] | Iterable[str] | None = None,
    overwrite: bool = False,
) -> Adaptation:
    """Fits the adaptation layer to corrected measurements, and writes a file for `model=`.

    Args:
        corrections: a CSV file with the columns file, start, end (s), f1, f2 and optionally f3
            and f4 (Hz). A formant's cell may be empty.
        output: the ONNX file to write. By default it is beside the table, with its name.
        model: an adapted model to start from, instead of the shipped one.
        channel: the one channel to use, counted from 0. By default, the table's `channel`.
        columns: as for `normalize`.
        overwrite: replace `output` even if it is not rtfront's own untouched file.
    """
    check_channel(channel)
    network, table = load_model(model), Path(corrections)
    source = SHIPPED if model is None else Path(model)
    rows = read_corrections(table, parse_names(columns))
    rows.sort(key=lambda row: (row.sound, row.start, row.end))
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"{table} has {len(rows)} rows with a formant. Give {FEWEST_ROWS} or more, ideally "
            "50. Of a table from `rtfront review`, only the accepted and corrected rows count."
        )
    path = table.with_suffix(".onnx") if output is None else Path(output)
    check_outputs([path], {table, source, SHIPPED, *(row.sound for row in rows)}, overwrite=True)
    if path.suffix.lower() != ".onnx":
        raise InputError(f"{path} is not a model's name. Give an output that ends in .onnx.")
    check_outputs([path], (), overwrite)

    graph = onnx.load_model_from_string(source.read_bytes())
    weights = {weight.name: weight for weight in graph.graph.initializer}
    for name, like in identity(network.feature_count)._asdict().items():
        if name not in weights or tuple(weights[name].dims) != like.shape:
            raise not_a_model(str(source))
    start = Adapter(*(numpy_helper.to_array(weights[name]) for name in Adapter._fields))
    tokens, truth = list(_tokens(network, rows, channel)), np.array([r.formants for r in rows])
    fitted, held_out = fit_tokens(start, tokens, truth)

    for name, values in fitted._asdict().items():
        weights[name].CopyFrom(numpy_helper.from_array(values.astype(np.float32), name))
    with write_output(path, overwrite) as file:
        file.write(graph.SerializeToString())
    before = np.array([token.formants(start) for token in tokens])
    return Adaptation(path, len(rows), _errors(before, truth), _errors(held_out, truth))


def _tokens(network: FormantModel, rows: list[Correction], channel: int | None) -> Iterator[Token]:
    for path, group in groupby(rows, lambda row: row.sound):
        with open_sound(path) as sound:
            with naming(path):
                rate, its_rows = check_rate(sound.samplerate), list(group)
            for row in its_rows:
                if row.end > sound.frames / rate + _OVERRUN:
                    raise InputError(
                        f"{row.where}: {path} ends at {sound.frames / rate:g} s, before the vowel "
                        "does. Give times in seconds from the start of that file."
                    )
            spans = [(round(row.start * rate), round(row.end * rate)) for row in its_rows]
            for row, samples in zip(its_rows, read_spans(sound, spans), strict=True):
                with naming(row.where):
                    mono = to_speech(samples, rate, row.channel if channel is None else channel)
                    token = run_core(network, prepare(mono, rate))
                yield token


def _errors(estimates: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    columns = enumerate(np.abs(estimates - truth).T, 1)
    return {f"f{n}": round(float(np.nanmean(e)), 1) for n, e in columns if np.isfinite(e).any()}
