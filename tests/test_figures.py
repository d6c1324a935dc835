"""The docs' figures are those that the benchmarks wrote."""

import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks import headlines, tables


def test_each_table_stands_once_and_has_its_benchmarks_columns():
    assert set(Counter(name for name, _, _ in tables.places()).values()) == {1}
    for name, page, markdown in tables.places():
        assert markdown.startswith(tables.load(name).markdown([])), f"{name} in {page.name}"
        assert len(set(markdown.splitlines())) == len(markdown.splitlines()), f"{name} repeats"


def test_no_table_of_figures_lacks_a_benchmark():
    written = {markdown for _, _, markdown in tables.places()}
    for page in tables.pages():
        for markdown in set(re.findall(r"(?:^\|.*\n)+", page.read_text("utf-8"), re.M)) - written:
            figures = re.findall(r"\| *[\d/]*\d\.\d+ ?(?:%|x|ms|s|Hz)? *(?=\|)", markdown)
            assert len(figures) < 4, f"{page.name} has figures copied by hand:\n{markdown}"


def test_the_readme_quotes_the_docs():
    quoted = headlines.beside_the_peers
    assert quoted.markdown(quoted.rows()) in (tables.ROOT / "README.md").read_text("utf-8")


BENCHMARK = """
from benchmarks.tables import table

@table("side | square")
def squares(last=2):
    return ([n, n * n / 1] for n in range(1, last + 1))

@table("a | b", timed=True)
def misfit():
    yield [1, 2, 3]

@table("hours", long=True)
def soak():
    yield [24]
"""
PAGE = """Before ø.

<!-- benchmark: toy.squares -->
{}
<!-- benchmark: toy.misfit -->
| old |

<!-- benchmark: toy.soak -->

After.
"""


@pytest.fixture
def run(tmp_path):
    """The command, in a project with one page and one module of benchmarks."""
    (tmp_path / "benchmarks").mkdir()
    for name in ("__init__", "__main__", "runner", "tables"):
        shutil.copy(tables.ROOT / f"benchmarks/{name}.py", tmp_path / "benchmarks")
    (tmp_path / "benchmarks/toy.py").write_text(BENCHMARK)
    (tmp_path / "README.md").write_text(PAGE.format("| stale |\n"), "utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "benchmarks", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done, (tmp_path / "README.md").read_text("utf-8")

    return run


def test_a_run_rewrites_only_the_tables_that_it_measured(run):
    done, page = run()
    assert page == PAGE.format("| side | square |\n|---|---|\n| 1 | 1.0 |\n| 2 | 4.0 |\n")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith("toy.misfit")
    assert "| 24 |" in run("toy.soak")[1]


def test_other_settings_are_printed_and_not_published(run):
    done, page = run("toy", "--set", "last", "3")
    assert "| 3 | 9.0 |" in done.stdout
    assert page == PAGE.format("| stale |\n")
