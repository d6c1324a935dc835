"""The 8-bit product of cext/common/products.pxd, compiled alone for each instruction set.

ARM can't be timed on an x86 machine, so qemu counts its instructions. That needs Debian's
gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.tables import ROOT, Rows, table
from rtfront._kernels.instructions import SETS

# Reads the sizes, the weights and the inputs, and writes the sums.
_PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int32_t n[3];  // inputs, outputs, and how often to multiply
    fread(n, 4, 3, stdin);
    int8_t* w = malloc(n[0] * (n[1] + 1));
    int32_t* sums = malloc(4 * n[1]);
    fread(w, n[0], n[1] + 1, stdin);
    __typeof__(sum_products)* volatile product = sum_products;
    while (n[2]--) product(w, (uint8_t*)w + n[0] * n[1], n[0], n[1], sums);
    fwrite(sums, 4, n[1], stdout);
}
"""


class Target(NamedTuple):
    machine: str
    flags: list[str]
    processor: str  # the oldest kind that qemu should need to play; it has no AVX-512

    @property
    def compiler(self) -> str:
        return f"{self.machine}-linux-gnu-gcc"

    @property
    def emulator(self) -> list[str]:
        return [f"qemu-{self.machine}", "-cpu", self.processor] if self.processor else []


TARGETS = {
    "plain C": Target("aarch64", ["-U__ARM_NEON"], "cortex-a72"),
    "NEON": Target("aarch64", [], "cortex-a72"),
    "NEON with dotprod": Target("aarch64", SETS["dotprod"].flags, "cortex-a76"),
    "SSE2": Target("x86_64", [], "qemu64"),
    "AVX2": Target("x86_64", SETS["avx2"].flags, "max"),
    "AVX-512 VNNI": Target("x86_64", SETS["avx512"].flags, ""),
}


def compiled(target: Target, folder: Path) -> Path:
    code = (ROOT / "cext/common/products.pxd").read_text("utf-8").split('"""')[1]
    command = [target.compiler, "-O3", "-static", *target.flags, "-xc", "-", "-o", "product"]
    subprocess.run(command, input=(code + _PROGRAM).encode(), cwd=folder, check=True)
    return folder / "product"


def run(command: list[str], weights: np.ndarray, x: np.ndarray, times: int = 1) -> np.ndarray:
    outputs, inputs = weights.shape
    laid_out = weights.astype("i1").reshape(outputs // 32, 32, inputs // 4, 4).swapaxes(1, 2)
    given = (np.array([inputs, outputs, times], "i4"), laid_out, x.astype("u1"))
    data = b"".join(part.tobytes() for part in given)
    done = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True)
    return np.frombuffer(done.stdout, "i4")


@table("instruction set | instructions for 1,000 weights", long=True)
def counts() -> Rows:
    weights, x = np.ones((128, 256)), np.ones(256)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        for name, target in TARGETS.items():
            if target.emulator:
                program, lines = str(compiled(target, Path(folder))), []
                tracing = [*target.emulator, "-singlestep", "-d", "nochain,exec", "-D", str(log)]
                for times in (1, 2):
                    run([*tracing, program], weights, x, times)
                    lines.append(log.read_bytes().count(b"\n"))
                yield [name, round(1000 * (lines[1] - lines[0]) / weights.size)]
