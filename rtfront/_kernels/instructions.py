"""The instruction sets, beyond a platform's baseline, for which setup.py compiles the kernels."""

from typing import NamedTuple

# NumPy has asked the processor and the operating system already.
from numpy._core._multiarray_umath import __cpu_features__


class InstructionSet(NamedTuple):
    platforms: tuple[str, ...]  # how the names of sysconfig end
    features: tuple[str, ...]
    flags: list[str]
    msvc_flags: list[str]


_X86 = ("x86_64", "amd64")
_AVX512 = ("AVX512F", "AVX512CD", "AVX512BW", "AVX512DQ", "AVX512VL", "AVX512VNNI")
# The best first. Apple's processors have dotprod in their baseline.
SETS = {
    "avx512": InstructionSet(
        _X86, _AVX512, ["-mfma", *(f"-m{n.lower()}" for n in _AVX512)], ["/arch:AVX512"]
    ),
    "avx2": InstructionSet(_X86, ("AVX2", "FMA3"), ["-mavx2", "-mfma"], ["/arch:AVX2"]),
    "dotprod": InstructionSet(("linux-aarch64",), ("ASIMDDP",), ["-march=armv8.2-a+dotprod"], []),
}


def usable() -> list[str]:
    return [name for name, one in SETS.items() if all(map(__cpu_features__.get, one.features))]
