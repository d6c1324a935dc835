# The resonances of a predictor in each lane, by Aberth's iteration.
#
# Only one root of each conjugate pair is followed, which halves the work. A guess that is left
# with two real roots never settles, and real roots are no resonances anyway.

from libc.math cimport fabsf

from formants.lpc cimport Lanes
from common.vector cimport LANES, decibels

cdef enum:
    PAIRS = 7  # so orders are even, and at most 14
    ROUNDS = 10


cdef struct Roots:
    Lanes re[PAIRS]
    Lanes im[PAIRS]
    Lanes used[PAIRS]  # 1, or 0 beyond the lane's order
    Lanes moved[PAIRS]  # the square of the last step


cdef inline void improve(Roots* z, int j, const Lanes* c) noexcept nogil:
    # One step of root j of the polynomial whose coefficients, highest power first, are c.
    cdef Lanes pr, pi, dr, di, sr, si  # the polynomial, its derivative, and the others' repulsion
    cdef float x, y, t, qr, qi, scale
    cdef int i, lane
    for lane in range(LANES):
        pr[lane] = c[0][lane]
        pi[lane] = dr[lane] = di[lane] = sr[lane] = 0
        si[lane] = <float>-0.5 / z.im[j][lane]  # from its own conjugate
    for i in range(1, 2 * PAIRS + 1):
        for lane in range(LANES):
            x, y = z.re[j][lane], z.im[j][lane]
            t = dr[lane] * x + (pr[lane] - di[lane] * y)
            di[lane] = di[lane] * x + (pi[lane] + dr[lane] * y)
            dr[lane] = t
            t = pr[lane] * x + (c[i][lane] - pi[lane] * y)
            pi[lane] = pi[lane] * x + pr[lane] * y
            pr[lane] = t
    for i in range(PAIRS):
        if i == j:
            continue
        for lane in range(LANES):
            # 1 / (z - w) + 1 / (z - conj w) = 2 (z - Re w) / ((z - Re w)² + (Im w)²)
            x, y = z.re[j][lane] - z.re[i][lane], z.im[j][lane]
            qr, qi = x * x - y * y + z.im[i][lane] * z.im[i][lane], (x + x) * y
            scale = <float>2 * z.used[i][lane] / (qr * qr + qi * qi + <float>1e-20)
            sr[lane] += (x * qr + y * qi) * scale
            si[lane] += (y * qr - x * qi) * scale
    for lane in range(LANES):
        qr = dr[lane] - (pr[lane] * sr[lane] - pi[lane] * si[lane])
        qi = di[lane] - (pr[lane] * si[lane] + pi[lane] * sr[lane])
        scale = <float>1 / (qr * qr + qi * qi + <float>1e-30)
        x = (pr[lane] * qr + pi[lane] * qi) * scale
        y = (pi[lane] * qr - pr[lane] * qi) * scale
        z.moved[j][lane] = x * x + y * y
        x, y = z.re[j][lane] - x, fabsf(z.im[j][lane] - y)
        t = x * x + y * y
        scale = <float>1 / t if t > <float>1.1 else <float>1  # mirrored back into the circle
        z.re[j][lane] = x * scale
        z.im[j][lane] = y * scale + <float>1e-7


cdef inline float half_turns(float x, float y) noexcept nogil:
    # atan2(y, x) / π for a positive y, within 1e-5. The C library's doesn't vectorise.
    cdef float t = (y - fabsf(x)) / (y + fabsf(x)), s = t * t
    cdef float angle = <float>0.25 + t * (<float>0.3182672 + s * (<float>-0.1051376 + s * (
        <float>0.0573406 + s * (<float>-0.0270987 + s * <float>0.0066320))))
    return angle if x > 0 else <float>1 - angle


cdef inline void resonances(
    const Lanes* a, const int* orders, const float* ceilings, const Roots* guesses,
    Lanes* hertz, Lanes* bandwidths,
) noexcept nogil:
    # PAIRS of each, in no order. Where there is no resonance, both are 0.
    cdef Roots z = guesses[0]
    cdef Lanes c[2 * PAIRS + 1]
    cdef int i, j, lane, missing
    cdef float x, y, width
    cdef bint found
    for lane in range(LANES):
        missing = 2 * PAIRS - orders[lane]
        for i in range(2 * PAIRS + 1):
            c[i][lane] = a[i - missing][lane] if i >= missing else 0
    for i in range(ROUNDS):
        for j in range(PAIRS):
            improve(&z, j, c)
    for j in range(PAIRS):
        for lane in range(LANES):
            x, y = z.re[j][lane], z.im[j][lane]
            found = (z.used[j][lane] > 0) & (z.moved[j][lane] < <float>1e-5) & (y > <float>0.01)
            width = fabsf(decibels(x * x + y * y)) * <float>0.07329356  # ln 10 / 10π
            hertz[j][lane] = half_turns(x, y) * ceilings[lane] if found else 0
            bandwidths[j][lane] = width * ceilings[lane] if found else 0
