#include "model/codec/kernels/ds-kernels.h"

#ifdef __x86_64__
#include <emmintrin.h>

typedef uint8_t Vector __attribute__((vector_size(16)));
#define TARGET
#define INLINE static inline __attribute__((always_inline))

#define load(from) ((Vector)_mm_loadu_si128((const __m128i *)(from)))
#define store(to, vector) _mm_storeu_si128((__m128i *)(to), (__m128i)(vector))
#define load_lanes(from, gap) load(from)
#define store_lanes(to, gap, vector) store(to, vector)
#define zip_low(a, b) ((Vector)_mm_unpacklo_epi8((__m128i)(a), (__m128i)(b)))
#define zip_high(a, b) ((Vector)_mm_unpackhi_epi8((__m128i)(a), (__m128i)(b)))
#define find_nonzero(vector) ((uint32_t)_mm_movemask_epi8((__m128i)((vector) == 0)) ^ 0xffff)

#include "model/codec/kernels/ds-vector-kernels.h"
#endif

const DsKernels *
ds_sse2_kernels(void)
{
#ifdef __x86_64__
  static const DsKernels kernels = {"SSE2", encode, decode, compare};
  return &kernels;
#else
  return NULL;
#endif
}
