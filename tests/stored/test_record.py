"""measure-2.csv and its record were written by a release. Never make them again."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

STORED = Path(__file__).parent
RECORD = json.loads((STORED / "measure-2.csv.record.json").read_text())


def test_a_record_in_format_1_is_carried_on_whole(tmp_path):
    for name in ("measure-2.csv", "measure-2.csv.record.json"):
        shutil.copy(STORED / name, tmp_path)
    table, normal = str(tmp_path / "measure-2.csv"), str(tmp_path / "normal.csv")
    command = [sys.executable, "-m", "rtfront", "normalize", table, "-o", normal]
    subprocess.run(command, check=True)
    record = json.loads((tmp_path / "normal.csv.record.json").read_text())
    assert record["steps"][:-1] == RECORD["steps"]
    assert record["methods"].startswith(RECORD["methods"])
    assert (record["folder"], record["inputs"]) == (RECORD["folder"], RECORD["inputs"])
