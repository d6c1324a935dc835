"""What to tell a user who lacks an optional package."""

import sys

from rtfront.errors import Error


def missing_package(feature: str, package: str) -> Error:
    """Names the package and not rtfront's extra, which pip can find only from a clone."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return Error(f"{feature} needs {package}. Run: {python} -m pip install {package}")
