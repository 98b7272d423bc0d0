/* Included before every source file, so that an agent built today loads on glibc 2.28.
 *
 * These functions moved into libc in 2.32 and 2.34 and took new versions. Their first versions are
 * found wherever they live, as long as libdl and libpthread are linked. */
#pragma once

#ifndef __ASSEMBLER__
#include <features.h>

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#if defined(__x86_64__)
#define DS_GLIBC_BASE "2.2.5"
#define DS_GLIBC_2_3_3 "2.3.3"
#define DS_GLIBC_2_12 "2.12"
#elif defined(__aarch64__)
#define DS_GLIBC_BASE "2.17"
#define DS_GLIBC_2_3_3 "2.17"
#define DS_GLIBC_2_12 "2.17"
#elif defined(__arm__)
#define DS_GLIBC_BASE "2.4"
#define DS_GLIBC_2_3_3 "2.4"
#define DS_GLIBC_2_12 "2.12"
#endif

#define DS_PIN(name, version) __asm__(".symver " #name "," #name "@GLIBC_" version)
DS_PIN(dladdr, DS_GLIBC_BASE);
DS_PIN(dlclose, DS_GLIBC_BASE);
DS_PIN(dlopen, DS_GLIBC_BASE);
DS_PIN(dlsym, DS_GLIBC_BASE);
DS_PIN(pthread_condattr_setclock, DS_GLIBC_2_3_3);
DS_PIN(pthread_create, DS_GLIBC_BASE);
DS_PIN(pthread_detach, DS_GLIBC_BASE);
DS_PIN(pthread_getcpuclockid, DS_GLIBC_BASE);
DS_PIN(pthread_mutex_timedlock, DS_GLIBC_BASE);
DS_PIN(pthread_mutex_trylock, DS_GLIBC_BASE);
DS_PIN(pthread_setname_np, DS_GLIBC_2_12);
DS_PIN(pthread_sigmask, DS_GLIBC_BASE);
#endif
#endif
