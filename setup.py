"""Builds each Cython kernel in cext/ as a module of rtfront._kernels.

A kernel with a `vectorised` function is also compiled for each wider instruction set, into a folder
of that name. `python setup.py build_ext --inplace` is quicker: it serves this processor alone.
"""

import os
import runpy
import shutil
import sysconfig
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = "rtfront._kernels"
FOLDER = Path(*PACKAGE.split("."))
SOURCES = sorted(Path("cext").rglob("*.pyx"))
INSTRUCTIONS = runpy.run_path(str(FOLDER / "instructions.py"))
SETS = {
    name: one
    for name, one in INSTRUCTIONS["SETS"].items()
    if sysconfig.get_platform().endswith(one.platforms)
}
# The two -fno flags let loops with sqrt or a comparison vectorise; results stay IEEE.
FLAGS = ["-O3", "-fno-math-errno", "-fno-trapping-math"]
# A fused multiply-add rounds differently, and a network of bytes turns that into other events. So
# only the kernels in these folders, which measure and find no event, may fuse.
FUSING = ("formants", "frames")
# One wheel serves Python 3.11 and all later ones. Free-threaded Python has no such interface.
ABI3 = not sysconfig.get_config_var("Py_GIL_DISABLED")
MACROS = [("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")]
MACROS += [("Py_LIMITED_API", "0x030B0000")] if ABI3 else []
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "freethreading_compatible": True,
    "binding": False,  # built-in functions are quicker to call, and to compile
}


class Kernel(Extension):
    """One source, for one instruction set. The baseline's name is ""."""

    def __init__(self, source: Path, instructions: str) -> None:
        super().__init__(
            ".".join(filter(None, [PACKAGE, instructions, source.stem])),
            [source.as_posix()],
            include_dirs=[numpy.get_include()],
            define_macros=MACROS,
            py_limited_api=ABI3,
            depends=["setup.py"],
        )
        self.source, self.instructions = source, instructions


def sets_for(source: Path) -> list[str]:
    return [*SETS, ""] if "cdef vectorised" in source.read_text("utf-8") else [""]


class BuildKernels(build_ext):
    def run(self) -> None:
        if self.inplace and not self.editable_mode:
            usable = [*INSTRUCTIONS["usable"](), ""]
            best = {s: next(name for name in usable if name in sets_for(s)) for s in SOURCES}
            self.extensions = [k for k in self.extensions if k.instructions == best[k.source]]
        self.parallel = self.parallel or os.cpu_count()
        self.translate()
        self.remove_stale_modules()
        super().run()

    def translate(self) -> None:
        """Each source once. A compiler names an object after its C file, so each set has a copy."""
        translated = cythonize(
            [Extension(f"{PACKAGE}.{source.stem}", [source.as_posix()]) for source in SOURCES],
            build_dir="build",
            include_path=["cext"],
            compiler_directives=DIRECTIVES,
            nthreads=self.parallel,
            cache="CYTHON_CACHE_DIR" in os.environ,
        )
        code = {source: one.sources[0] for source, one in zip(SOURCES, translated, strict=True)}
        for kernel in self.extensions:
            copy = Path("build", *kernel.name.split(".")).with_suffix(".c")
            copy.parent.mkdir(parents=True, exist_ok=True)
            kernel.sources = [str(shutil.copy2(code[kernel.source], copy))]

    def remove_stale_modules(self) -> None:
        """Python might import one of an earlier build in place of today's."""
        fresh = {Path(self.get_ext_filename(kernel.name)) for kernel in self.extensions}
        for root in (Path(self.build_lib), *([Path()] if self.inplace else [])):
            for path in [*(root / FOLDER).rglob("*.so"), *(root / FOLDER).rglob("*.pyd")]:
                if path.relative_to(root) not in fresh:
                    path.unlink()
            for path in fresh:
                (root / path.parent).mkdir(parents=True, exist_ok=True)

    def build_extension(self, kernel: Kernel) -> None:
        wider = SETS.get(kernel.instructions)
        if self.compiler.compiler_type == "msvc":
            kernel.extra_compile_args = wider.msvc_flags if wider else []
        else:
            fusing = "fast" if kernel.source.parent.name in FUSING else "off"
            flags = [*FLAGS, f"-ffp-contract={fusing}", "-g" if self.debug else "-g0"]
            kernel.extra_compile_args = flags + (wider.flags if wider else [])
        super().build_extension(kernel)


if __name__ == "__main__":
    setup(
        ext_modules=[Kernel(source, name) for source in SOURCES for name in sets_for(source)],
        cmdclass={"build_ext": BuildKernels},
        options={"bdist_wheel": {"py_limited_api": "cp311"}} if ABI3 else {},
    )
