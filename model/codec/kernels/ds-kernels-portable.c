#include "model/codec/kernels/ds-kernels.h"

#include <string.h>

typedef uint8_t Vector __attribute__((vector_size(16)));
#define TARGET
#define INLINE static inline __attribute__((always_inline))

static Vector
load(const void *from)
{
  Vector vector;
  memcpy(&vector, from, sizeof vector);
  return vector;
}

static void
store(void *to, Vector vector)
{
  memcpy(to, &vector, sizeof vector);
}

static __attribute__((noinline)) uint32_t
find_nonzero(Vector vector)
{
  uint32_t bits = 0;
  for (size_t i = 0; i < sizeof vector; i++)
    bits |= (uint32_t)(vector[i] != 0) << i;
  return bits;
}

#define load_lanes(from, gap) load(from)
#define store_lanes(to, gap, vector) store(to, vector)
#define zip_low(a, b)                                                                              \
  __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define zip_high(a, b)                                                                             \
  __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)

#include "model/codec/kernels/ds-vector-kernels.h"

const DsKernels *
ds_portable_kernels(void)
{
  static const DsKernels kernels = {"portable", encode, decode, compare};
  return &kernels;
}
