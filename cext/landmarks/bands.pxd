# The energy in BANDS frequency bands, every 10 ms. Band 0 is the landmark band.
#
# Each band is a fourth-order Butterworth band-pass. They all have the numerator (1 - z^-2)^2, so
# it is applied once, and the poles of all bands run side by side in vector lanes. That is cheaper
# than an FFT a frame.

cdef enum:
    HOP = 160  # samples in a frame
    BANDS = 32
    SECTIONS = 3  # of the high-pass filter that takes out DC and hum
    RUN = 4  # samples that share one value of the energy's window
    RUNS = HOP // RUN

cdef struct Bands:
    float state[4][BANDS]
    float poles[5][BANDS]  # a1 and a2 of two sections, then the gain in power
    double high_pass[SECTIONS][5]  # b0, which is 1, b1, b2, a1, a2. The first is of order one
    float window[2 * RUNS]
    double inputs[SECTIONS][2]  # the last two samples into each section's zeros
    double outputs[SECTIONS][2]  # and out of its poles
    double clean_past[4]
    float pending[BANDS]  # energy under the first half of the next frame's window


cdef inline void remove_hum(Bands* b, const float* x, double offset, double* out) noexcept nogil:
    # All the zeros first, which vectorises, and then the poles.
    cdef double stages[SECTIONS + 1][HOP + 2]
    cdef double past[SECTIONS][2]
    cdef double value
    cdef Py_ssize_t run, i, k
    for i in range(HOP):
        stages[0][i + 2] = x[i] - offset
    stages[0][2] += 1e-13  # keeps filters out of slow denormal numbers during digital silence
    for k in range(SECTIONS):
        for i in range(2):
            stages[k][i], b.inputs[k][i] = b.inputs[k][i], stages[k][HOP + i]
            past[k][i] = b.outputs[k][i]
        for i in range(HOP):
            stages[k + 1][i + 2] = (
                stages[k][i + 2] + b.high_pass[k][1] * stages[k][i + 1]
                + b.high_pass[k][2] * stages[k][i]
            )
    for run in range(RUNS):
        for i in range(RUN):
            value = stages[<int>SECTIONS][RUN * run + i + 2]
            for k in range(SECTIONS):
                value = value - b.high_pass[k][4] * past[k][1] if k else value
                value -= b.high_pass[k][3] * past[k][0]
                past[k][0], past[k][1] = value, past[k][0]
            out[RUN * run + i] = value
    for k in range(SECTIONS):
        b.outputs[k][0], b.outputs[k][1] = past[k][0], past[k][1]


cdef inline void band_energies(Bands* b, const float* x, double offset, float* clean,
                               float* energy, float* newest) noexcept nogil:
    # Takes HOP samples. Gives them back without hum, and the energies of the last two hops and of
    # the newest few ms, all at 16-bit scale, where the quietest sound is far from float32's limits.
    cdef double filtered[HOP + 4]
    cdef float drive[HOP]
    cdef float closing[BANDS]
    cdef float opening[BANDS]
    cdef float u, u1, u2, v, v1, v2, power
    cdef Py_ssize_t run, i, k
    remove_hum(b, x, offset, &filtered[4])
    for i in range(4):
        filtered[i], b.clean_past[i] = b.clean_past[i], filtered[HOP + i]
    for i in range(HOP):
        clean[i] = <float>(32768 * filtered[i + 4])
        drive[i] = <float>(32768 * (filtered[i + 4] - 2 * filtered[i + 2] + filtered[i]))
    for k in range(BANDS):
        closing[k], opening[k] = b.pending[k], 0
    for run in range(RUNS):
        for k in range(BANDS):
            u1, u2, v1, v2, power = b.state[0][k], b.state[1][k], b.state[2][k], b.state[3][k], 0
            for i in range(RUN):
                u = drive[RUN * run + i] - b.poles[1][k] * u2 - b.poles[0][k] * u1
                v = u - b.poles[3][k] * v2 - b.poles[2][k] * v1
                u2, u1, v2, v1 = u1, u, v1, v
                power += v * v
            b.state[0][k], b.state[1][k], b.state[2][k], b.state[3][k] = u1, u2, v1, v2
            opening[k] += b.window[run] * power
            closing[k] += b.window[RUNS + run] * power
    for k in range(BANDS):
        b.pending[k] = opening[k]
        energy[k] = closing[k] * b.poles[4][k]
        newest[k] = 2 * opening[k] * b.poles[4][k]
