"""What a user would run instead. As a program, it is a Praat script or a Praat relay.

python -m benchmarks.speed.peers FILE               # intensity, pitch and formants of a file
python -m benchmarks.speed.peers [--empty] tcp://…  # PCM on stdin to ZeroMQ, or a bare message
"""

import importlib.util
import json
import os
import sys
from pathlib import Path

import numpy as np
import parselmouth


def praat(samples: np.ndarray, rate: int) -> object:
    return _analyze(parselmouth.Sound(samples.T.astype(float), rate))


def praat_formants(samples: np.ndarray, rate: int) -> object:
    """Praat's default window is 50 ms in all, so a shorter sound gets a shorter one."""
    window = min(0.025, 0.45 * len(samples) / rate)
    return parselmouth.Sound(samples.astype(float), rate).to_formant_burg(window_length=window)


def praatfan(samples: np.ndarray, rate: int) -> object:
    """Praat's three analyses, rewritten in Rust, on one thread."""
    os.environ["RAYON_NUM_THREADS"] = "1"
    import praatfan_rust

    sound = praatfan_rust.Sound(samples.astype(float), float(rate))
    return sound.to_intensity(), sound.to_pitch_ac(0.01), sound.to_formant_burg(0.01)


class Silero:
    """Streams 16 kHz mono through silero-vad, in the 32 ms blocks that it requires."""

    def __init__(self) -> None:
        from rtfront.analysis.formants.session import onnxruntime  # with telemetry off

        spec = importlib.util.find_spec("silero_vad")  # importing it would need torch
        if not spec or not spec.origin:
            raise SystemExit("This benchmark needs `pip install --no-deps silero-vad`.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        path = Path(spec.origin).parent / "data/silero_vad.onnx"
        self.model = onnxruntime.InferenceSession(path, options)

    def __call__(self, samples: np.ndarray) -> list[float]:
        """The probability of speech in each block."""
        padded, rate = np.pad(samples, (64, 0))[None], np.array(16000)
        state, chances = np.zeros((2, 1, 128), np.float32), []
        for at in range(0, len(samples) - 511, 512):
            inputs = {"input": padded[:, at : at + 576], "state": state, "sr": rate}
            chance, state = self.model.run(None, inputs)
            chances.append(chance.item())
        return chances


def relay(endpoint: str, empty: bool) -> None:
    """Publishes Praat's pitch and formants of the last 60 ms, four times a second."""
    import zmq

    with zmq.Context() as context, context.socket(zmq.PUB) as socket:
        socket.bind(endpoint)
        recent, blocks = bytes(1920), 0
        while block := sys.stdin.buffer.read(320):
            recent, blocks = recent[320:] + block, blocks + 1
            if blocks % 25 == 0:
                if not empty:
                    sound = parselmouth.Sound(np.frombuffer(recent, "<i2") / 32768, 16000)
                    sound.to_pitch()
                    sound.to_formant_burg()
                socket.send_multipart([b"vowel", json.dumps({"decided_at": blocks / 100}).encode()])


def _analyze(sound: parselmouth.Sound) -> object:
    return sound.to_intensity(), sound.to_pitch(0.01), sound.to_formant_burg(0.01)


if __name__ == "__main__":
    if "://" in sys.argv[-1]:
        relay(sys.argv[-1], "--empty" in sys.argv)
    else:
        _analyze(parselmouth.Sound(sys.argv[1]))
