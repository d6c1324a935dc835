"""The formants of labelled vowels, or the times and spectra of consonants."""

from collections.abc import Iterable
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from rtfront.edges.audio.recordings import StrPath, find_recordings
from rtfront.edges.corpus.label_source import SUFFIXES
from rtfront.edges.corpus.labelled_task import LabelledTask
from rtfront.edges.corpus.measure_task import MeasureTask
from rtfront.edges.corpus.points import percentages
from rtfront.edges.jobs.runner import OnError, all_rows
from rtfront.edges.labels.pairing import with_textgrids
from rtfront.edges.tables.formats import Row
from rtfront.errors import InputError

if TYPE_CHECKING:
    from rtfront.edges.pronouncing.pronounce import OwnDictionary


def measure(
    audio: StrPath | Iterable[StrPath],
    textgrid: StrPath | None = None,
    *,
    tier: str | Iterable[str] | None = None,
    vowels: str | Iterable[str] | None = None,
    alphabet: str | None = None,
    points: float | str | Iterable[float] = 50,
    speaker: str | None = None,
    normalize: str | Iterable[str] | None = None,
    dct: int = 0,
    extra_tiers: str | Iterable[str] = (),
    formant_files: StrPath | None = None,
    overwrite: bool = False,
    channel: int | None = None,
    offset: float | None = None,
    language: str = "en",
    dictionary: "OwnDictionary" = None,
    consonants: bool = False,
    model: StrPath | None = None,
    executor: Executor | None = None,
    on_error: OnError | None = None,
) -> list[Row]:
    """A dict for each point of each labelled vowel, which `pandas.DataFrame` takes as it is.

    Args:
        audio: sound files or folders.
        textgrid: the TextGrid or transcript, or a folder of them. By default, that beside each.
        tier: the name of the phone tier or point tier, or of several. By default they are found.
        vowels: the labels to measure. By default, all the vowels.
        alphabet: of the labels, such as "sampa". By default, the one that fits all the files.
        points: where to measure, in percent of each vowel. Text may give a range: "10:90:10".
        speaker: "folder", "file", "tier", or a regular expression whose first group finds the
            speaker in the file's path.
        normalize: "lobanov", "nearey" or "bark", or several, add F1 to F3 on that scale.
        dct: adds so many DCT coefficients of the tracks of F1 to F3.
        extra_tiers: each adds a column, with that tier's label at the vowel's middle.
        formant_files: a folder in which to write the vowels' tracks, for Praat.
        overwrite: replace Formant files even if they are not rtfront's own, untouched.
        channel, model: as for `FrontEnd`.
        offset: the seconds to add to the labels' times. By default, where the labels fit.
        language, dictionary: as for `align`, where a recording has a transcript and no phones.
        consonants: gives a dict for each consonant instead, with its times and spectral moments.
        executor: where files are measured. By default, a thread for each core.
        on_error: is given each bad file's error, and the rest go on. By default it is raised.
    """
    task = measure_task(
        consonants=consonants,
        language=language,
        dictionary=dictionary,
        tier=tier,
        vowels=vowels,
        alphabet=alphabet,
        points=points,
        speaker=speaker,
        normalize=normalize,
        dct=dct,
        extra_tiers=extra_tiers,
        formant_files=formant_files,
        overwrite=overwrite,
        channel=channel,
        offset=offset,
        model=model,
    )
    pairs = with_textgrids(find_recordings(audio), textgrid, suffixes=SUFFIXES)
    return all_rows(task, pairs, executor, on_error)


def measure_task(*, consonants: bool, overwrite: bool, **settings: Any) -> LabelledTask:
    """Takes the settings of `measure`."""
    if not consonants:
        return MeasureTask(**settings, overwrite=overwrite)
    from rtfront.edges.corpus.consonant_task import ConsonantTask

    given = [name for name in ("normalize", "dct", "formant_files", "model") if settings.pop(name)]
    given += ["points"] * (percentages(settings.pop("points")) != (50,))
    if given:
        option = given[0].replace("_", "-")
        raise InputError(f"--{option} is for vowels. Measure them and the consonants in two runs.")
    return ConsonantTask(**settings)
