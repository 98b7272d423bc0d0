/* What the fuzzers share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* With -Wl,--wrap=NAME, calls of NAME go to wrap_NAME(), and real_NAME() is the function itself. */
#define FUZZ_WRAP(name)                                                                            \
  __typeof__(name) wrap_##name __asm__("__wrap_" #name), real_##name __asm__("__real_" #name)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
