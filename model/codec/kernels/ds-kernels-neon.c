#include "model/codec/kernels/ds-kernels.h"

/* Debian's armhf does not assume NEON, so there it is enabled for these functions alone. */
#if defined __ARM_NEON
#define TARGET
#define HAS_NEON true
#elif defined __ARM_PCS_VFP && __ARM_ARCH >= 7 && !defined __clang__
#include <sys/auxv.h>
#define TARGET __attribute__((target("fpu=neon")))
#define HAS_NEON (getauxval(AT_HWCAP) & HWCAP_ARM_NEON)
#endif

#ifdef HAS_NEON
#include <arm_neon.h>

typedef uint8x16_t Vector;
#define INLINE static inline TARGET __attribute__((always_inline))

#define load(from) vld1q_u8(from)
#define store(to, vector) vst1q_u8(to, vector)
#define load_lanes(from, gap) load(from)
#define store_lanes(to, gap, vector) store(to, vector)
#define zip_low(a, b) vzipq_u8(a, b).val[0]
#define zip_high(a, b) vzipq_u8(a, b).val[1]

INLINE uint32_t
find_nonzero(Vector vector)
{
  const Vector weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  uint64x2_t sums = vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vtstq_u8(vector, vector) & weights)));
  return (uint32_t)(vgetq_lane_u64(sums, 0) | vgetq_lane_u64(sums, 1) << 8);
}

#include "model/codec/kernels/ds-vector-kernels.h"
#endif

const DsKernels *
ds_neon_kernels(void)
{
#ifdef HAS_NEON
  static const DsKernels kernels = {"NEON", encode, decode, compare};
  return HAS_NEON ? &kernels : NULL;
#else
  return NULL;
#endif
}
