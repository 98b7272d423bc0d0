#include "model/codec/kernels/ds-kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

typedef uint8_t Vector __attribute__((vector_size(32)));
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define INLINE static inline TARGET __attribute__((always_inline))

#define load(from) ((Vector)_mm256_loadu_si256((const __m256i *)(from)))
#define store(to, vector) _mm256_storeu_si256((__m256i *)(to), (__m256i)(vector))
#define load_lanes(from, gap)                                                                      \
  ((Vector)_mm256_loadu2_m128i((const __m128i *)((from) + (gap)), (const __m128i *)(from)))
#define store_lanes(to, gap, vector)                                                               \
  _mm256_storeu2_m128i((__m128i *)((to) + (gap)), (__m128i *)(to), (__m256i)(vector))
#define zip_low(a, b) ((Vector)_mm256_unpacklo_epi8((__m256i)(a), (__m256i)(b)))
#define zip_high(a, b) ((Vector)_mm256_unpackhi_epi8((__m256i)(a), (__m256i)(b)))
#define find_nonzero(vector) (~(uint32_t)_mm256_movemask_epi8((__m256i)((vector) == 0)))

#include "model/codec/kernels/ds-vector-kernels.h"
#endif

const DsKernels *
ds_avx2_kernels(void)
{
#ifdef __x86_64__
  static const DsKernels kernels = {"AVX2", encode, decode, compare};
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &kernels : NULL;
#else
  return NULL;
#endif
}
