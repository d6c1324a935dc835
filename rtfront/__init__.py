"""A real-time speech front end: landmarks, their features, and formants."""

import lazy_loader

# The names in __init__.pyi load on first use, so `import rtfront` and `--help` cost little.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
