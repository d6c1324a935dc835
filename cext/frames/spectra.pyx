"""Columns of a wide-band spectrogram.

Short windows show formants rather than harmonics, and the mean of several hides the pitch pulses.
The windows of a column go through one FFT side by side, each in a lane of the vectors.
"""

from libc.math cimport M_PI, cos, sin
from libc.string cimport memset

cimport numpy as np

from common.arrays cimport floats
from common.vector cimport decibels, vectorised

cdef enum:
    SIZE = 256  # of the FFT
    BINS = SIZE // 2 + 1
    WINDOW = 112
    WINDOWS = 5
    SPACING = 40
    WIDTH = WINDOW + (WINDOWS - 1) * SPACING
    SIDE_BY_SIDE = 4  # each lane holds two windows, as its real and its imaginary part

COLUMN_SAMPLES = WIDTH

ctypedef float[SIDE_BY_SIDE] Lanes

cdef float taper[WINDOW]  # gives a sinusoid's amplitude
cdef float cosines[BINS]
cdef float sines[BINS]
cdef int reversed_bits[SIZE]


cdef void make_tables():
    cdef int n
    for n in range(WINDOW):
        taper[n] = (1 - cos(2 * M_PI * n / (WINDOW - 1))) * 2 / (WINDOW - 1)
    for n in range(SIZE // 2):
        cosines[n], sines[n] = cos(2 * M_PI * n / <double>SIZE), -sin(2 * M_PI * n / <double>SIZE)
    for n in range(1, SIZE):
        reversed_bits[n] = reversed_bits[n // 2] // 2 + n % 2 * (SIZE // 2)


make_tables()
np.import_array()


cdef inline void butterfly(Lanes* re, Lanes* im, int far, float c, float s) noexcept nogil:
    cdef Lanes a, b, x, y
    cdef int lane
    for lane in range(SIDE_BY_SIDE):
        a[lane], b[lane] = re[0][lane] + re[far][lane], im[0][lane] + im[far][lane]
        x[lane], y[lane] = re[0][lane] - re[far][lane], im[0][lane] - im[far][lane]
    for lane in range(SIDE_BY_SIDE):
        re[0][lane] = a[lane]
    for lane in range(SIDE_BY_SIDE):
        im[0][lane] = b[lane]
    for lane in range(SIDE_BY_SIDE):
        re[far][lane] = x[lane] * c - y[lane] * s
    for lane in range(SIDE_BY_SIDE):
        im[far][lane] = x[lane] * s + y[lane] * c


cdef vectorised column(const float* x, unsigned char* out) noexcept nogil:
    cdef Lanes parts[2][SIZE]
    cdef float power[SIZE]
    cdef float bins[BINS]
    cdef double total = 0
    cdef int n, k, group, far = SIZE // 2
    for n in range(WIDTH):
        total += x[n]
    cdef float mean = total / <double>WIDTH
    memset(parts, 0, sizeof(parts))
    for k in range(WINDOWS):
        for n in range(WINDOW):
            parts[k % 2][n][k // 2] = (x[k * SPACING + n] - mean) * taper[n]
    while far:
        for n in range(far):
            k = n * (SIZE // 2 // far)
            for group in range(SIZE // 2 // far):
                butterfly(
                    parts[0] + 2 * far * group + n, parts[1] + 2 * far * group + n, far,
                    cosines[k], sines[k],
                )
        far //= 2
    for n in range(SIZE):
        power[n] = 0
        for k in range(SIDE_BY_SIDE):
            power[n] += parts[0][n][k] * parts[0][n][k] + parts[1][n][k] * parts[1][n][k]
    # The powers of a lane's two windows add up to the mean of its bins k and -k.
    for k in range(BINS):
        bins[k] = power[reversed_bits[k]] + power[reversed_bits[(SIZE - k) % SIZE]]
    for k in range(BINS):
        bins[k] = 2 * decibels(bins[k] * <float>(0.5 / WINDOWS) + <float>1e-12) + <float>240.5
        out[k] = <unsigned char><int>min(bins[k], <float>255)
    return 0


def columns(sounds):
    """`Spectrum.bins` for each row of COLUMN_SAMPLES at 16 kHz."""
    cdef const float* x = floats(sounds, len(sounds) * WIDTH)
    cdef unsigned char bins[BINS]
    cdef Py_ssize_t i
    found = []
    for i in range(len(sounds)):
        column(x + i * WIDTH, bins)
        found.append(<bytes>bins[:BINS])
    return found
