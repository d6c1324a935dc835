# The energy in BANDS frequency bands, every 10 ms. Band 0 is the landmark band.
#
# Each band is a fourth-order Butterworth band-pass. They all have the numerator (1 - z^-2)^2, so
# it is applied once, and the poles of all bands run side by side in vector lanes. That is cheaper
# than an FFT a frame.

cdef enum:
    HOP = 160  # samples in a frame
    BANDS = 32
    SECTIONS = 3  # of the high-pass filter that takes out DC and hum

cdef struct Bands:
    double high_pass[SECTIONS][5]  # b0, b1, b2, a1, a2
    float poles[5][BANDS]  # a1 and a2 of two sections, then the gain in power
    float window[2 * HOP]
    double past[SECTIONS + 1][2]  # the last two samples into each section, and out of the last
    double clean_past[4]
    float state[4][BANDS]
    float pending[BANDS]  # energy under the first half of the next frame's window


cdef inline void remove_hum(Bands* b, const float* x, double offset, double* out) noexcept nogil:
    cdef double past[SECTIONS + 1][2]
    cdef double value, result
    cdef Py_ssize_t i, k
    for k in range(SECTIONS + 1):
        past[k][0], past[k][1] = b.past[k][0], b.past[k][1]
    for i in range(HOP):
        # A trace of signal keeps filters out of slow denormal numbers during digital silence.
        value = x[i] - offset + (1e-13 if i == 0 else 0)
        for k in range(SECTIONS):
            result = (
                b.high_pass[k][1] * past[k][0] + b.high_pass[k][2] * past[k][1]
                - b.high_pass[k][4] * past[k + 1][1] + b.high_pass[k][0] * value
                - b.high_pass[k][3] * past[k + 1][0]
            )
            past[k][0], past[k][1] = value, past[k][0]
            value = result
        past[SECTIONS][0], past[SECTIONS][1] = value, past[SECTIONS][0]
        out[i] = value
    for k in range(SECTIONS + 1):
        b.past[k][0], b.past[k][1] = past[k][0], past[k][1]


cdef inline void band_energies(Bands* b, const float* x, double offset, float* clean,
                               float* energy, float* newest) noexcept nogil:
    # Takes HOP samples. Gives them back without hum, and the energies of the last two hops and of
    # the newest few ms, all at 16-bit scale, where the quietest sound is far from float32's limits.
    cdef double filtered[HOP + 4]
    cdef float drive[HOP]
    cdef float u1[BANDS]
    cdef float u2[BANDS]
    cdef float v1[BANDS]
    cdef float v2[BANDS]
    cdef float closing[BANDS]
    cdef float opening[BANDS]
    cdef float u, v
    cdef Py_ssize_t i, k
    remove_hum(b, x, offset, &filtered[4])
    for i in range(4):
        filtered[i], b.clean_past[i] = b.clean_past[i], filtered[HOP + i]
    for i in range(HOP):
        clean[i] = <float>(32768 * filtered[i + 4])
        drive[i] = <float>(32768 * (filtered[i + 4] - 2 * filtered[i + 2] + filtered[i]))
    for k in range(BANDS):
        u1[k], u2[k], v1[k], v2[k] = b.state[0][k], b.state[1][k], b.state[2][k], b.state[3][k]
        closing[k], opening[k] = b.pending[k], 0
    for i in range(HOP):
        for k in range(BANDS):
            u = drive[i] - b.poles[1][k] * u2[k] - b.poles[0][k] * u1[k]
            v = u - b.poles[3][k] * v2[k] - b.poles[2][k] * v1[k]
            u2[k], u1[k], v2[k], v1[k] = u1[k], u, v1[k], v
            opening[k] += b.window[i] * (v * v)
            closing[k] += b.window[HOP + i] * (v * v)
    for k in range(BANDS):
        b.state[0][k], b.state[1][k], b.state[2][k], b.state[3][k] = u1[k], u2[k], v1[k], v2[k]
        b.pending[k] = opening[k]
        energy[k] = closing[k] * b.poles[4][k]
        newest[k] = 2 * opening[k] * b.poles[4][k]
