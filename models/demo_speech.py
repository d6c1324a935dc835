"""Makes the speech that `rtfront demo` plays.

    pip install piper-tts huggingface-hub soundfile   # in an environment of its own
    python models/demo_speech.py

The voice is Piper's en_US-ljspeech-medium, trained on the public-domain LJ Speech recordings.
"""

from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
OUTPUT = Path(__file__).parents[1] / "rtfront/edges/audio/demo.ogg"
SENTENCES = (
    "Every vowel has a shape of its own.",
    "Say heed, had, who'd.",
    "Her father took the blue boat out at dawn.",
    "We see each sound as it goes by.",
)
PAUSE_SECONDS = 0.25


def main() -> None:
    model, config = (hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json"))
    voice = PiperVoice.load(model, config)
    # Without the two noise sources, every run says the same thing in the same way.
    style = SynthesisConfig(length_scale=1.1, noise_scale=0, noise_w_scale=0, volume=0.6)
    pause = np.zeros(round(PAUSE_SECONDS * voice.config.sample_rate), np.float32)
    pieces = [pause]
    for sentence in SENTENCES:
        pieces += [*(chunk.audio_float_array for chunk in voice.synthesize(sentence, style)), pause]
    soundfile.write(OUTPUT, np.concatenate(pieces), voice.config.sample_rate, compression_level=0.4)


if __name__ == "__main__":
    main()
