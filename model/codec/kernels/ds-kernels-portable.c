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

static Vector
zip(Vector a, Vector b, size_t first)
{
  Vector zipped = {0};
  for (size_t i = 0; i < sizeof zipped; i++)
    zipped[i] = i % 2 ? b[first + i / 2] : a[first + i / 2];
  return zipped;
}

static uint32_t
find_nonzero(Vector vector)
{
  uint32_t bits = 0;
  for (size_t i = 0; i < sizeof vector; i++)
    bits |= (uint32_t)(vector[i] != 0) << i;
  return bits;
}

#define load_lanes(from, gap) load(from)
#define store_lanes(to, gap, vector) store(to, vector)
#define zip_low(a, b) zip(a, b, 0)
#define zip_high(a, b) zip(a, b, sizeof(Vector) / 2)

#include "model/codec/kernels/ds-vector-kernels.h"

const DsKernels *
ds_portable_kernels(void)
{
  static const DsKernels kernels = {"portable", encode, decode, compare};
  return &kernels;
}
