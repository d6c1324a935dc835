# The resonances of a predictor in each lane, by Aberth's iteration.
#
# Only one root of each conjugate pair is followed, which halves the work. A guess that is left
# with two real roots never settles, and real roots are no resonances anyway.

from libc.math cimport fabsf

from formants.lpc cimport Lanes
from common.vector cimport LANES, decibels

cdef enum:
    PAIRS = 7  # so orders are even, and at most 14


cdef struct Roots:
    Lanes re[PAIRS]
    Lanes im[PAIRS]
    Lanes used[PAIRS]  # 1, or 0 beyond the lane's order
    Lanes moved[PAIRS]  # the square of the last step


cdef struct Values:  # of a polynomial and its derivative at one root of each lane
    Lanes pr, pi, dr, di


cdef inline void evaluate(Values* v, const Roots* z, int j, const Lanes* c) noexcept nogil:
    # The coefficients c have the highest power first. Dividing twice by the root's real quadratic
    # takes half the work of Horner's rule in complex numbers.
    cdef Lanes r, s, b0, b1, d0, d1  # the quadratic, and the last two terms of each quotient
    cdef float x, y, before, last
    cdef Py_ssize_t i, lane
    for lane in range(LANES):
        x, y = z.re[j][lane], z.im[j][lane]
        r[lane], s[lane] = x + x, -(x * x + y * y)
        b0[lane] = d0[lane] = c[0][lane]
        b1[lane] = c[1][lane] + r[lane] * b0[lane]
        d1[lane] = b1[lane] + r[lane] * d0[lane]
    for i in range(1, PAIRS - 1):
        for lane in range(LANES):
            b0[lane] = r[lane] * b1[lane] + (c[2 * i][lane] + s[lane] * b0[lane])
            d0[lane] = r[lane] * d1[lane] + (b0[lane] + s[lane] * d0[lane])
            b1[lane] = r[lane] * b0[lane] + (c[2 * i + 1][lane] + s[lane] * b1[lane])
            d1[lane] = r[lane] * d0[lane] + (b1[lane] + s[lane] * d1[lane])
    for lane in range(LANES):
        x, y = z.re[j][lane], z.im[j][lane]
        before = r[lane] * b1[lane] + (c[2 * PAIRS - 2][lane] + s[lane] * b0[lane])
        last = r[lane] * before + (c[2 * PAIRS - 1][lane] + s[lane] * b1[lane])
        v.pr[lane], v.pi[lane] = last * x + (c[2 * PAIRS][lane] + s[lane] * before), last * y
        v.dr[lane] = last - (y + y) * (d1[lane] * y)
        v.di[lane] = (y + y) * (d1[lane] * x + (before + s[lane] * d0[lane]))


cdef inline void improve(Roots* z, int j, const Values* v) noexcept nogil:
    # One step of root j.
    cdef Lanes sr, si  # the others' repulsion
    cdef float x, y, t, qr, qi, scale
    cdef int i, lane
    for lane in range(LANES):
        sr[lane], si[lane] = 0, <float>-0.5 / z.im[j][lane]  # from its own conjugate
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
        qr = v.dr[lane] - (v.pr[lane] * sr[lane] - v.pi[lane] * si[lane])
        qi = v.di[lane] - (v.pr[lane] * si[lane] + v.pi[lane] * sr[lane])
        scale = <float>1 / (qr * qr + qi * qi + <float>1e-30)
        x = (v.pr[lane] * qr + v.pi[lane] * qi) * scale
        y = (v.pi[lane] * qr - v.pr[lane] * qi) * scale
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
    int rounds, Lanes* hertz, Lanes* bandwidths,
) noexcept nogil:
    # PAIRS of each, in no order. Where there is no resonance, both are 0.
    cdef Roots z = guesses[0]
    cdef Lanes c[2 * PAIRS + 1]
    cdef Values values[PAIRS]
    cdef int i, j, lane, missing
    cdef float x, y, width
    cdef bint found
    for lane in range(LANES):
        missing = 2 * PAIRS - orders[lane]
        for i in range(2 * PAIRS + 1):
            c[i][lane] = a[i - missing][lane] if i >= missing else 0
    for i in range(rounds):
        for j in range(PAIRS):
            evaluate(&values[j], &z, j, c)
        for j in range(PAIRS):
            improve(&z, j, &values[j])
    for j in range(PAIRS):
        for lane in range(LANES):
            x, y = z.re[j][lane], z.im[j][lane]
            found = (z.used[j][lane] > 0) & (z.moved[j][lane] < <float>1e-5) & (y > <float>0.01)
            width = fabsf(decibels(x * x + y * y)) * <float>0.07329356  # ln 10 / 10π
            hertz[j][lane] = half_turns(x, y) * ceilings[lane] if found else 0
            bandwidths[j][lane] = width * ceilings[lane] if found else 0
