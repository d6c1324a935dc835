# The product of a matrix of bytes and a vector of bytes, in instructions that no compiler finds.
#
# The weights lie 32 outputs at a time: for each four inputs, the four weights of each output. They
# stay within ±63, so that two products fit 16 bits. So every instruction set gives the exact sums.

from libc.stdint cimport int8_t, int32_t, uint8_t

cdef extern from *:
    """
    #include <stdint.h>
    #include <string.h>

    // A vector has 32 bits for each output. `add_products` adds to each of them the products of
    // that output's four weights, each raised by OFFSET, and the four inputs in `x`.
    #if defined(__AVX512VNNI__) || (defined(_MSC_VER) && defined(__AVX512F__))
    #include <immintrin.h>
    #define OFFSET 0
    #define repeated _mm512_set1_epi32
    typedef __m512i Sums;
    static inline Sums add_products(Sums sums, const int8_t* w, Sums x) {
        // With `sums` in place of the zeros, each step would wait longer for the last.
        Sums products = _mm512_dpbusd_epi32(_mm512_setzero_si512(), x, _mm512_loadu_si512(w));
        return _mm512_add_epi32(sums, products);
    }
    #elif defined(__AVX2__)
    #include <immintrin.h>
    #define OFFSET 0
    #define repeated _mm256_set1_epi32
    typedef __m256i Sums;
    static inline Sums add_products(Sums sums, const int8_t* w, Sums x) {
        Sums pairs = _mm256_maddubs_epi16(x, _mm256_loadu_si256((const Sums*)w));
        return _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
    #elif defined(__SSE2__) || defined(_M_X64)
    #include <emmintrin.h>
    #define OFFSET 0
    #define repeated _mm_set1_epi32
    typedef __m128i Sums;
    static inline Sums add_products(Sums sums, const int8_t* w, Sums x) {
        Sums weights = _mm_loadu_si128((const Sums*)w), low = _mm_set1_epi16(255);
        Sums even = _mm_srai_epi16(_mm_slli_epi16(weights, 8), 8), odd = _mm_srai_epi16(weights, 8);
        sums = _mm_add_epi32(sums, _mm_madd_epi16(even, _mm_and_si128(x, low)));
        return _mm_add_epi32(sums, _mm_madd_epi16(odd, _mm_srli_epi16(x, 8)));
    }
    #elif (defined(__aarch64__) && defined(__ARM_NEON)) || defined(_M_ARM64)
    #include <arm_neon.h>
    #define OFFSET 64  // NEON multiplies unsigned bytes only by unsigned ones
    #define repeated vdupq_n_u32
    typedef uint32x4_t Sums;
    static inline Sums add_products(Sums sums, const int8_t* w, Sums x) {
        uint8x16_t weights = vaddq_u8(vld1q_u8((const uint8_t*)w), vdupq_n_u8(OFFSET));
        uint8x16_t inputs = vreinterpretq_u8_u32(x);
    #ifdef __ARM_FEATURE_DOTPROD
        return vdotq_u32(sums, weights, inputs);
    #else
        uint16x8_t low = vmull_u8(vget_low_u8(weights), vget_low_u8(inputs));
        return vpadalq_u16(sums, vpaddq_u16(low, vmull_high_u8(weights, inputs)));
    #endif
    }
    #else
    #define OFFSET 0
    #define repeated
    typedef int32_t Sums;
    static inline Sums add_products(Sums sums, const int8_t* w, Sums x) {
        for (int k = 0; k < 4; k++) sums += w[k] * ((const uint8_t*)&x)[k];
        return sums;
    }
    #endif

    static inline void sum_products(
        const int8_t* w, const uint8_t* x, size_t inputs, size_t outputs, int32_t* out
    ) {
        enum { VECTORS = 32 * sizeof(int32_t) / sizeof(Sums) };
        int32_t excess = 0, four;
        for (size_t i = 0; i < inputs; i++) excess += OFFSET * x[i];
        for (int32_t* end = out + outputs; out < end; out += 32) {
            Sums sums[VECTORS];
            for (int j = 0; j < VECTORS; j++) sums[j] = repeated(-excess);
            for (size_t i = 0; i < inputs; i += 4) {
                memcpy(&four, x + i, 4);
                for (int j = 0; j < VECTORS; j++, w += sizeof(Sums))
                    sums[j] = add_products(sums[j], w, repeated(four));
            }
            for (int j = 0; j < VECTORS; j++) {
                Sums done = sums[j];  // the array stays in registers only if nothing points to it
                memcpy(out + j * (32 / VECTORS), &done, sizeof done);
            }
        }
    }
    #undef OFFSET
    #undef repeated
    """
    void sum_products(
        const int8_t* w, const uint8_t* x, size_t inputs, size_t outputs, int32_t* out
    ) noexcept nogil
