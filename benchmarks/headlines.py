"""The README's table. It measures nothing, and quotes the tables in the docs."""

from benchmarks.tables import Rows, published, published_rows, table


@table(" | rtfront | peer")
def beside_the_peers() -> Rows:
    yield from _sounds()
    yield from _words()
    yield from _costs()


def _sounds() -> Rows:
    for job, vowels in {
        "Error of F1/F2/F3 in careful words": "words",
        "The same, in noise at 10 dB": "words, noise at 10 dB",
    }.items():
        errors = published("formants.segments.against_praat", vowels)
        yield [job, f"{errors['rtfront']} Hz", f"Praat: {errors['Praat, told']} Hz"]

    ours = published("landmarks.english.by_condition", "clean")
    paper = published("landmarks.paper.retrained", "and annealing")
    peer = f"Howitt's detector, made causal: {paper['strict %']}%"
    yield ["Vowels missed or added in sentences", f"{ours['strict %']}%", peer]
    delay = f"median {ours['delay p50, ms']} ms, p95 {ours['p95']} ms"
    yield ["Delay after a vowel's middle", delay, ""]
    phones = published("phones.by_condition", "clean")
    yield ["Phone error in English, live and with no text", f"{phones['phone error %']}%", ""]


def _words() -> Rows:
    ours, peer = (
        published("words.aligning.boundaries", row)["mean error, ms"]
        for row in ("clean", "clean, by pocketsphinx")
    )
    yield ["Mean error of aligned phones' starts", f"{ours} ms", f"pocketsphinx: {peer} ms"]
    for row in published_rows("words.spotting.in_sentences"):
        if "8 or more" in row["words"] and (row["speech"], row["sensitivity"]) == ("clean", "0.5"):
            alarms = f"{row['false alarms for each word and hour']} false alarms a word and hour"
            yield ["Keywords of 8 or more letters found", f"{row['found, %']}%, with {alarms}", ""]


def _costs() -> Rows:
    for job, name, peer in [
        ("CPU for level, F0 and formants every 10 ms", "`track`, 60 s at 16 kHz", "Praat"),
        (
            "CPU for a stream of vowels and consonants",
            "a stream of vowels and consonants, 32 ms blocks",
            "silero-vad",
        ),
    ]:
        cost = published("speed.cost.jobs", name)
        ratio = cost["ratio"].partition(";")[0]
        yield [job, cost["rtfront"].replace("ms/s", "ms a second"), f"{peer}: {ratio} as much"]
    for row in published_rows("words.speed.jobs")[:2]:
        ours, peer = row["rtfront, ms a second"], f"pocketsphinx: {row['times as fast']}x as much"
        yield [f"CPU to {row['job']}", f"{ours} ms a second", peer]
    for row in published_rows("serving.load.cost"):
        peer = f"a server of silero-vad: {row['silero-vad']}"
        yield ["Callers' streams served by a core", row["streams a core"], peer]
