"""Pictures as files: a recording's spectrogram, and a study's vowel chart."""
