"""Compiled kernels, built from cext/: arrays in, arrays out, no GIL, no policy."""

import os

from rtfront._kernels.instructions import usable

# A kernel is looked for first in the folders of the instruction sets that this processor has.
__path__[:0] = [os.path.join(__path__[0], name) for name in usable()]
