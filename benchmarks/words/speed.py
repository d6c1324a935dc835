"""What aligning and spotting cost, beside pocketsphinx with the same sound and words."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pocketsphinx
import soundfile

import rtfront
from benchmarks.speed.cost import cut, run, side_by_side
from benchmarks.tables import Rows, table
from benchmarks.words import sentences
from models.corpora import RATE
from rtfront.analysis.words.english import cmu


def _spotting(sound: np.ndarray, words: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        (listing := Path(folder, "words")).write_text("".join(f"{w} /1e-20/\n" for w in words))
        peer = pocketsphinx.Decoder(samprate=RATE, loglevel="FATAL", kws=str(listing))
    front_end, blocks = rtfront.FrontEnd(RATE, words=words), cut(sound, 512)
    return side_by_side(
        lambda: [front_end.push_events(block, tracks=False) for block in blocks],
        lambda: sentences.decode(peer, sound),
    )


@table("job | rtfront, ms a second | pocketsphinx | times as fast", timed=True)
def jobs() -> Rows:
    said = [s for s in sentences.timit()[::12] if sentences.peer_knows(s.words)]
    sound = np.concatenate([sentence.samples for sentence in said])
    long = [w for w in cmu.column("word", "word_phonemes")[::40] if len(w) >= 8]
    known = [word for word in long if word.isalpha() and sentences.peer_knows([word])]
    times = {
        "align sentences": side_by_side(
            lambda: [rtfront.align(s.samples, RATE, text=" ".join(s.words)) for s in said],
            lambda: [sentences.peer_starts(s.samples, s.words) for s in said],
        ),
        "spot 20 words, in blocks of 32 ms": _spotting(sound, known[::50][:20]),
        "spot 1,000 words": _spotting(sound, known[:1000]),
    }
    for name, (ours, theirs) in times.items():
        yield [name, *(1000 * t * RATE / len(sound) for t in (ours, theirs)), theirs / ours]


@table("`rtfront align` on | seconds | peak memory, MB", timed=True)
def command() -> Rows:
    said = sentences.timit()
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds in {"one sentence": 1, "ten minutes": 600, "an hour": 3600}.items():
            path = Path(folder, f"{seconds}.wav")
            texts: list[str] = []
            with soundfile.SoundFile(path, "w", RATE, 1) as sound:
                while sound.frames < seconds * RATE:
                    sound.write((sentence := said[len(texts) % len(said)]).samples)
                    texts.append(sentence.text)
            path.with_suffix(".txt").write_text("\n".join(texts))
            took, memory = run([sys.executable, "-m", "rtfront", "align", "-q", str(path)])
            yield [name, f"{took:.2f}", round(memory)]
