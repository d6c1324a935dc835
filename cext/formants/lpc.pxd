# Linear prediction, for a different autocorrelation or order in each lane of a vector.
#
# An array of Lanes is indexed [coefficient][lane]. A predictor is A(z) = sum of a[i] z^-i.

from common.vector cimport LANES

cdef enum:
    HIGHEST_ORDER = 17
    CEPSTRA = 30  # the most

ctypedef float[LANES] Lanes


cdef inline void levinson(
    const Lanes* r, const int* orders, int highest, Lanes* out
) noexcept nogil:
    # Fills out[0] to out[highest]. A lane stops at its own order and has zeros beyond it.
    cdef double a[HIGHEST_ORDER + 1][LANES]
    cdef double before[HIGHEST_ORDER + 1][LANES]
    cdef double error[LANES]
    cdef double k[LANES]
    cdef int m, i, lane
    for lane in range(LANES):
        a[0][lane] = 1
        # A floor of white noise, just above the rounding error of a float autocorrelation.
        error[lane] = r[0][lane] * (1 + 2e-6) + 1e-12
    for m in range(1, highest + 1):
        for lane in range(LANES):
            k[lane] = 0
        for i in range(m):
            for lane in range(LANES):
                k[lane] -= a[i][lane] * r[m - i][lane]
                before[i][lane] = a[i][lane]
        for lane in range(LANES):
            k[lane] = k[lane] / error[lane] * (m <= orders[lane])
            k[lane] = k[lane] if k[lane] < 0.9999 else 0.9999
            k[lane] = k[lane] if k[lane] > -0.9999 else -0.9999
            error[lane] *= 1 - k[lane] * k[lane]
            a[m][lane] = k[lane]
        for i in range(1, m):
            for lane in range(LANES):
                a[i][lane] += k[lane] * before[m - i][lane]
    for i in range(highest + 1):
        for lane in range(LANES):
            out[i][lane] = <float>a[i][lane]


cdef inline void cepstra(const Lanes* a, int order, Lanes* c, int count) noexcept nogil:
    # Atal's recursion: c[n - 1] is coefficient n of the cepstrum of 1 / A(z), up to `count`.
    cdef Lanes scaled[CEPSTRA + 1]  # n times coefficient n
    cdef Lanes total
    cdef int n, i, lane
    for n in range(1, count + 1):
        for lane in range(LANES):
            total[lane] = -n * a[n][lane] if n <= order else 0
        for i in range(min(n - 1, order), 0, -1):
            for lane in range(LANES):
                total[lane] -= a[i][lane] * scaled[n - i][lane]
        for lane in range(LANES):
            scaled[n][lane] = total[lane]
            c[n - 1][lane] = total[lane] / n
