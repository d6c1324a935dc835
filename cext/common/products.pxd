# The product of a matrix of bytes and a vector of bytes.

from libc.stdint cimport int8_t, int32_t, uint8_t

cdef extern from *:
    """
    #include <stdint.h>
    #include <string.h>
    static void sum_products_plain(
        const int8_t* w, const uint8_t* x, size_t inputs, size_t outputs, int32_t* out
    ) {
        for (int32_t* end = out + outputs; out < end; out += 32) {
            int32_t lanes[128] = {0};
            for (size_t i = 0; i < inputs; i += 4, w += 128)
                for (int j = 0; j < 128; j += 4)
                    for (int k = 0; k < 4; k++) lanes[j + k] += (int16_t)(w[j + k] * x[i + k]);
            for (int j = 0; j < 32; j++)
                out[j] = lanes[4 * j] + lanes[4 * j + 1] + lanes[4 * j + 2] + lanes[4 * j + 3];
        }
    }
    #if defined(__x86_64__) && defined(__GNUC__)  // no compiler finds these instructions itself
    #include <immintrin.h>
    __attribute__((target("avx2"), noinline))
    static void sum_products_avx2(
        const int8_t* w, const uint8_t* x, size_t inputs, size_t outputs, int32_t* out
    ) {
        typedef int32_t Sums __attribute__((vector_size(32)));
        for (int32_t* end = out + outputs; out < end; out += 32) {
            Sums sums[4];
            for (int j = 0; j < 4; j++) sums[j] = (Sums){0};
            for (size_t i = 0; i < inputs; i += 4, w += 128) {
                int32_t four;
                memcpy(&four, x + i, 4);
                for (int j = 0; j < 4; j++) {
                    __m256i weights = _mm256_loadu_si256((const __m256i*)w + j);
                    __m256i pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(four), weights);
                    sums[j] += (Sums)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
                }
            }
            for (int j = 0; j < 4; j++) _mm256_storeu_si256((__m256i*)out + j, (__m256i)sums[j]);
        }
    }
    #define sum_products (__builtin_cpu_supports("avx2") ? sum_products_avx2 : sum_products_plain)
    #else
    #define sum_products sum_products_plain
    #endif
    """
    void sum_products(
        const int8_t* w, const uint8_t* x, size_t inputs, size_t outputs, int32_t* out
    ) noexcept nogil
