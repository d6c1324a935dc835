"""Builds each Cython kernel in cext/ as a module of rtfront._kernels."""

import sys
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

# The two -fno flags let loops with sqrt or a comparison vectorise; results stay IEEE.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-fno-math-errno", "-fno-trapping-math"]
OPTIONS = {
    "extra_compile_args": FLAGS,
    "include_dirs": [numpy.get_include()],
    "define_macros": [("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")],
}

setup(
    ext_modules=cythonize(
        [
            Extension(f"rtfront._kernels.{path.stem}", [path.as_posix()], **OPTIONS)
            for path in sorted(Path("cext").rglob("*.pyx"))
        ],
        build_dir="build",
        include_path=["cext"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
            "freethreading_compatible": True,
        },
    )
)
