"""Builds the kernels with AddressSanitizer and UBSan in a scratch copy, and runs their tests.

It needs GCC on Linux. Run it as `python -m benchmarks.sanitizers`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SANITIZE = "-fsanitize=address,undefined"
TESTS = ["tests/kernels", "tests/analysis", "tests/formants", "tests/live/test_ring.py"]


def main() -> None:
    runtimes = [
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")  # the second lets onnxruntime throw
    ]
    with tempfile.TemporaryDirectory() as folder:
        skipped = shutil.ignore_patterns(".*", "build", "*.so", "node_modules")
        shutil.copytree(Path(__file__).parents[1], folder, ignore=skipped, dirs_exist_ok=True)
        flags = {"CFLAGS": f"{SANITIZE} -fno-sanitize-recover=all", "LDFLAGS": SANITIZE}
        build = [sys.executable, "setup.py", "-q", "build_ext", "--inplace", "--debug"]
        subprocess.run(build, cwd=folder, env=os.environ | flags, check=True)
        # Python keeps much until it exits, which is no leak.
        options = {"LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "detect_leaks=0"}
        tests = [sys.executable, "-m", "pytest", "-q", "--capture=sys", *TESTS]
        sys.exit(subprocess.run(tests, cwd=folder, env=os.environ | options).returncode)


if __name__ == "__main__":
    main()
