#include "model/codec/kernels/ds-kernels.h"

#include <stdatomic.h>

const DsKernels *
ds_kernels(void)
{
  static const DsKernels *_Atomic chosen;
  const DsKernels *kernels = atomic_load_explicit(&chosen, memory_order_relaxed);

  if (!kernels) {
    kernels = ds_avx2_kernels();
    kernels = kernels ? kernels : ds_sse2_kernels();
    kernels = kernels ? kernels : ds_neon_kernels();
    chosen = kernels = kernels ? kernels : ds_portable_kernels();
  }
  return kernels;
}
