"""Many files: order, failures, safe output, resuming, processes and clusters."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import soundfile

import rtfront
from rtfront.edges.corpus.analyze_corpus import AnalyzeTask, analyze_corpus
from rtfront.edges.corpus.measure_task import MeasureTask
from tests.files.helpers import command, csv_rows, json_rows, rtfront_run, write_pair

NAMES = ["ann/take 1.flac", "ann/take 1.wav", "bob/take 1.WAV", "zoë.v2.wav"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or signals")


def files_in(folder):
    return sorted(
        p.relative_to(folder).as_posix()
        for p in Path(folder).rglob("*")
        if p.is_file() and ".rtfront" not in p.parts
    )


def test_processes_give_the_same_rows_in_order_and_a_bad_file_stops_nothing(cli, corpus):
    alone = cli("analyze", "corpus", "corpus/ann/take 1.wav")
    files = [row["file"] for row in json_rows(alone.out)]
    assert files == [f"corpus/{name}" for name in NAMES for _ in rtfront.analyze(corpus / name)]
    (corpus / "ann/bad.wav").write_text("not sound")
    done = rtfront_run("analyze", "corpus", "gone.wav", "--jobs", "2", "--quiet")
    assert done.stdout == alone.out and done.returncode == 1
    bad, gone = done.stderr.splitlines()
    assert "bad.wav is not sound" in bad and "gone.wav does not exist" in gone


def test_python_raises_a_bad_files_error_unless_told_where_to_put_it(corpus):
    good, errors = analyze_corpus(corpus), []
    (corpus / "memo.m4a").write_text("not readable")
    with pytest.raises(rtfront.InputError, match=r"memo\.m4a"):
        analyze_corpus(corpus)
    assert analyze_corpus(corpus, on_error=errors.append) == good and len(errors) == 1
    soundfile.write(corpus / "memo.wav", [0.0] * 100, 16000)  # as the ffmpeg line would
    assert analyze_corpus(corpus) == good


def test_a_cluster_gives_the_same_rows(cli, corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    write_pair(Path("pairs/1.wav"))
    write_pair(Path("pairs/2.wav"))
    (corpus / "bad.wav").write_text("not sound")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    ) as cluster:
        for name, status in [("analyze", 1), ("measure", 0)]:
            folder = "corpus" if name == "analyze" else "pairs"
            done = cli(name, folder, "--scheduler", cluster.scheduler_address)
            assert (done.out, done.status) == (cli(name, folder).out, status)
        with distributed.Client(cluster) as client:
            loaded = client.run(lambda: "rtfront.edges.corpus.measure_task" in sys.modules)
        assert any(loaded.values())


def test_a_malformed_scheduler_address_gets_one_line(cli, corpus):
    pytest.importorskip("distributed")
    done = cli("analyze", corpus, "--scheduler", "bogus://", "--quiet")
    assert done.status == 1 and "No Dask scheduler" in done.err and done.err.count("\n") == 1


def test_a_missing_extra_gets_its_cure(cli, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "-m pip install distributed" in cli("analyze", corpus, "--scheduler", "unused").err
    assert "-m pip install matplotlib" in cli("analyze", corpus, "--plot", "a.png").err


def test_a_file_for_each_recording_and_no_two_collide(cli, corpus):
    assert cli("analyze", "corpus", "--format", "textgrid", "-o", "out").status == 0
    stems = ["ann/take 1.flac", "ann/take 1.wav", "bob/take 1", "zoë.v2"]
    assert files_in("out") == [f"{stem}.TextGrid" for stem in stems]
    assert (
        cli("analyze", "corpus/bob/take 1.WAV", "corpus/ann/take 1.wav", "-o", "two/").status == 0
    )
    assert files_in("two") == ["analyze.record.json", "ann/take 1.jsonl", "bob/take 1.jsonl"]
    assert "Name a folder" in cli("analyze", "corpus", "--format", "lm").err


def test_an_existing_textgrid_is_kept_and_the_rest_are_written(cli, corpus):
    theirs = corpus / "bob/take 1.TextGrid"
    theirs.write_text("a week of work")
    for _ in range(2):  # what the first run wrote is no obstacle to the second
        done = cli("analyze", corpus, "--format", "textgrid", "-o", corpus, "--quiet")
        assert done.status == 1 and done.err.count("exists, and is kept") == 1
    assert theirs.read_text() == "a week of work"
    assert len(list(corpus.rglob("*.TextGrid"))) == len(NAMES)


@pytest.mark.parametrize(
    "arguments",
    [
        ["-o", "a.wav"],
        ["-o", "other.wav"],
        ["-o", "hard-link.csv"],
        ["-o", "a.TextGrid"],
        ["-o", "a.TextGrid", "--format", "csv"],
        ["-o", "a.wav/out.csv"],
        ["--summary", "a.TextGrid"],
        ["--summary", "same.csv", "-o", "same.csv"],
        ["--plot", "a.wav"],
    ],
)
def test_no_output_costs_a_file(cli, tmp_path, arguments):
    write_pair(Path("a.wav"))
    write_pair(Path("other.wav"))
    os.link("a.wav", "hard-link.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = cli("analyze", "a.wav", "--quiet", *arguments)
    assert done.status == 1 and done.err.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_earlier_output_outlives_a_run_in_which_everything_fails(cli):
    Path("out.csv").write_text("earlier")
    assert cli("analyze", "typo.wav", "-o", "out.csv", "--overwrite").status == 1
    assert Path("out.csv").read_text() == "earlier"


@posix_only
def test_links_are_followed_but_not_in_circles(cli, corpus):
    (corpus / "ann/up").symlink_to(corpus)
    Path("link.jsonl").symlink_to("real.jsonl")
    assert cli("analyze", "corpus", "-o", "link.jsonl").status == 0
    assert len({row["file"] for row in json_rows(Path("real.jsonl").read_text())}) == len(NAMES)


def test_a_resumed_run_redoes_only_what_is_missing_or_changed(cli, corpus, speech, monkeypatch):
    analyze, seen = AnalyzeTask.__call__, []

    def interrupted_once(task, recording):
        seen.append(recording.relative.as_posix())
        if seen == NAMES:
            raise KeyboardInterrupt
        return analyze(task, recording)

    monkeypatch.setattr(AnalyzeTask, "__call__", interrupted_once)
    Path("out.csv").write_text("earlier")
    assert cli("analyze", "corpus", "-o", "out.csv", "--overwrite").status == 130
    assert Path("out.csv").read_text() == "earlier"
    kept = Path(".out.csv.resume").read_bytes()

    soundfile.write(corpus / NAMES[0], speech[:50000], 16000)
    assert cli("analyze", "corpus", "-o", "out.csv", "--overwrite").status == 0
    assert seen[4:] == [NAMES[0], NAMES[3]]
    assert Path("out.csv").read_text("utf-8") == cli("analyze", "corpus", "--format", "csv").out
    assert sorted(os.listdir()) == [".rtfront", "corpus", "out.csv", "out.csv.record.json"]

    Path(".out.csv.resume").write_bytes(kept)
    assert "Resuming" not in cli("analyze", "corpus", "-o", "out.csv", "--sensitivity", "0.2").err
    Path(".out.csv.resume").write_bytes(b"what a power cut may leave" * 99)
    assert cli("analyze", "corpus", "-o", "out.csv").status == 0


def test_a_resumed_run_measures_again_where_the_textgrid_was_edited(cli, monkeypatch):
    for name in "abc":
        write_pair(Path(f"all/{name}.wav"))
    measure = MeasureTask.__call__

    def interrupted(task, recording):
        if recording.sound.stem == "c":
            raise KeyboardInterrupt
        return measure(task, recording)

    with monkeypatch.context() as patch:
        patch.setattr(MeasureTask, "__call__", interrupted)
        assert cli("measure", "all", "-o", "out.csv").status == 130
    # The file keeps its size, and the run keeps its set of labels.
    grid = Path("all/a.TextGrid")
    grid.write_text(grid.read_text().replace("AA1", "IY1"))
    assert "Resuming: 1 of 3" in cli("measure", "all", "-o", "out.csv").err
    labels = [row["label"] for row in csv_rows(Path("out.csv").read_text())]
    assert labels[:6] == ["IY1", "IY1", "UW0", "IY1", "AA1", "UW0"]


def test_an_output_that_excel_holds_open_costs_only_itself(cli, corpus, monkeypatch):
    replace = Path.replace

    def as_on_windows(path, target):
        if target.name == "take 1.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    done = cli("analyze", "corpus", "--format", "csv", "-o", "out/", "--quiet")
    assert done.status == 1 and done.err.count("\n") == 1
    assert "take 1.csv can't be written: it is open in another program" in done.err
    assert len(list(Path("out").rglob("*.csv"))) == len(NAMES) - 1


NO_LOCKS = """
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
long syscall(long, ...);
int refuse(int file, int what, void* how) {
    if (what != F_GETLK && what != F_SETLK && what != F_SETLKW)
        return syscall(SYS_fcntl, file, what, how);
    errno = REFUSAL;
    return -1;
}
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs LD_PRELOAD")
@pytest.mark.parametrize("refusal", ["ENOLCK", "ENOSYS"])
def test_a_disk_without_locks_can_be_written(cli, corpus, tmp_path, monkeypatch, refusal):
    names = "-Wl,--defsym=fcntl=refuse,--defsym=fcntl64=refuse"
    build = ["cc", "-shared", "-fPIC", f"-DREFUSAL={refusal}", names, "-xc", "-", "-o", "locks.so"]
    subprocess.run(build, input=NO_LOCKS, text=True, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "locks.so"))
    done = rtfront_run("analyze", "corpus", "-qj1", "-o", "50% #1?/out.csv")
    assert (done.returncode, done.stderr) == (0, "")
    assert files_in("50% #1?") == ["out.csv", "out.csv.record.json"]


@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_stopped_run_leaves_no_worker_and_no_half_output(cli, corpus, how):
    # Reading a pipe that nobody writes to holds a worker, and so the run, at the last file.
    os.mkfifo(corpus / "zz.wav")
    arguments = command("analyze", "corpus", "--jobs", "2", "-o", "out.csv")
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, start_new_session=True) as process:
        assert b"Not used: corpus/notes.txt." in process.stderr.readline()
        for _ in NAMES:
            assert b"vowels in" in process.stderr.readline()
        assert "Another run is writing" in cli("analyze", "corpus/bob", "-o", "out.csv").err
        workers = psutil.Process(process.pid).children()
        if how == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        rest = process.stderr.read()  # ends when the last worker has closed it
    assert len(workers) >= 2 and b"Traceback" not in rest and not Path("out.csv").exists()

    (corpus / "zz.wav").unlink()
    assert "Resuming: 4 of 4" in cli("analyze", "corpus", "-o", "out.csv").err
    assert sorted(os.listdir()) == [".rtfront", "corpus", "out.csv", "out.csv.record.json"]


@pytest.mark.parametrize(
    ("before", "message"),
    [
        ("pass", "has no workers. Start some"),
        ("sys.modules['rtfront'] = None", "have this rtfront"),
    ],
)
def test_a_cluster_that_cannot_work_says_why(cli, corpus, monkeypatch, before, message):
    pytest.importorskip("distributed")
    monkeypatch.setattr("rtfront.edges.jobs.cluster.WORKER_SECONDS", 0.2)
    scheduler = (
        f"import distributed, sys; {before}; local = '127.0.0.1:0'; "
        "cluster = distributed.LocalCluster(n_workers=0, host='127.0.0.1', dashboard_address=None, "
        "scheduler_kwargs={'dashboard_address': local}); "
        "print(cluster.scheduler_address, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", scheduler], text=True, **pipes) as process:
        done = cli("analyze", corpus, "-q", "--scheduler", process.stdout.readline().strip())
        process.kill()
    assert done.status == 1 and message in done.err and done.err.count("\n") <= 2
