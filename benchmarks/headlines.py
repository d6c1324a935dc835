"""The README's table. It measures nothing, and quotes the tables in the docs."""

from benchmarks.tables import Rows, published, table


@table(" | rtfront | peer")
def beside_the_peers() -> Rows:
    for job, vowels in {
        "Error of F1/F2/F3 in careful words": "words",
        "The same, in noise at 10 dB": "words, noise at 10 dB",
    }.items():
        errors = published("formants.segments.against_praat", vowels)
        yield [job, f"{errors['rtfront']} Hz", f"Praat: {errors['Praat, told']}"]

    ours = published("landmarks.english.by_condition", "clean")
    paper = published("landmarks.study.band_edges", "300–900")
    both = [f"{found['strict %']}% ({found['lenient %']}%)" for found in (ours, paper)]
    job = "Vowel landmark error in sentences, strict (lenient)"
    yield [job, both[0], f"Howitt's detector, made causal: {both[1]}"]
    words = published("landmarks.voices.errors", "single words of 28 other languages")
    yield ["The same in single words of 28 other languages", f"{words['error %']}%", ""]
    consonants = published("consonants.by_condition", "clean")
    yield ["Consonant landmarks within 20 ms", f"F1 {consonants['F1 within 20 ms']}", ""]
    delay = f"median {ours['delay p50, ms']} ms, p95 {ours['p95']} ms"
    yield ["Delay after the vowel's middle", delay, ""]

    for job, row, peer in [
        ("CPU for level, F0 and formants every 10 ms", "`track`, 60 s at 16 kHz", "Praat"),
        (
            "CPU for a stream of vowels and consonants",
            "a stream of vowels and consonants, 32 ms blocks",
            "silero-vad",
        ),
        (
            "The same with those frames and vowel tracks too",
            "a stream with every event, 32 ms blocks",
            "Praat, for the frames alone",
        ),
    ]:
        cost = published("speed.cost.jobs", row)
        ratio = cost["ratio"].partition(";")[0]
        yield [job, cost["rtfront"].replace("ms/s", "ms a second"), f"{peer}: {ratio} as much"]
