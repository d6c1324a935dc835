"""Praat's intensity, pitch and formants every 10 ms, as a script that imports nothing else.

python -m benchmarks.praat_listing SOUND
"""

import sys

import parselmouth

sound = parselmouth.Sound(sys.argv[1])
intensity = sound.to_intensity(time_step=0.01)
pitch, formants = sound.to_pitch(time_step=0.01), sound.to_formant_burg(time_step=0.01)
for time in formants.xs():
    hertz = (formants.get_value_at_time(n, time) for n in (1, 2, 3, 4))
    print(time, intensity.get_value(time), pitch.get_value_at_time(time), *hertz, sep=",")
