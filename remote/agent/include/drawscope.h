/* Lets a program talk to Drawscope. Copy this header into it; there is nothing to link but libdl.
 *
 * Without the agent, the first call in each source file looks for it once, and every call after
 * that is one test of a pointer. Define DRAWSCOPE_DISABLE to compile them all away. Any thread may
 * call any function. Text is UTF-8.
 *
 * SPDX-License-Identifier: MIT */
#ifndef DRAWSCOPE_H
#define DRAWSCOPE_H

#include <stdbool.h>
#include <stddef.h>

#ifndef DRAWSCOPE_DISABLE
#include <dlfcn.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define DRAWSCOPE_API_VERSION 1

/* Later versions only add members at the end. */
typedef struct DrawscopeApi {
  bool (*capture)(unsigned frames);
  void (*end_frame)(void);
  void (*note)(const char *text);
  void (*build_info)(const char *key, const char *value);
  void (*counter)(const char *id, const char *unit, double value);
  void (*forbid)(void);
} DrawscopeApi;

/* The agent's functions, or NULL if it is not loaded. */
static inline const DrawscopeApi *
drawscope_api(void)
{
#ifdef DRAWSCOPE_DISABLE
  return NULL;
#else
  typedef const DrawscopeApi *(*GetApi)(unsigned version);
  static const DrawscopeApi *api;
  static bool looked;

  if (!__atomic_load_n(&looked, __ATOMIC_ACQUIRE)) {
#ifdef __ANDROID__
    void *program = dlopen("libdrawscope-layer.so", RTLD_LAZY | RTLD_NOLOAD);
#else
    void *program = dlopen(NULL, RTLD_LAZY);
#endif
    GetApi get_api = NULL;
    *(void **)&get_api = program ? dlsym(program, "drawscope_get_api") : NULL;
    if (!get_api)
      (void)dlerror();
    __atomic_store_n(&api, get_api ? get_api(DRAWSCOPE_API_VERSION) : NULL, __ATOMIC_RELAXED);
    __atomic_store_n(&looked, true, __ATOMIC_RELEASE);
  }
  return __atomic_load_n(&api, __ATOMIC_RELAXED);
#endif
}

/* Captures `frames` frames, starting after the current one. False if nothing is recording. */
static inline bool
drawscope_capture(unsigned frames)
{
  const DrawscopeApi *api = drawscope_api();
  return api && api->capture(frames);
}

/* Ends a frame, if the user has chosen the `marker` delimiter. A context must be current. */
static inline void
drawscope_end_frame(void)
{
  const DrawscopeApi *api = drawscope_api();
  if (api)
    api->end_frame();
}

/* Adds a note to the current frame of the recording. */
static inline void
drawscope_note(const char *text)
{
  const DrawscopeApi *api = drawscope_api();
  if (api)
    api->note(text);
}

/* Describes the build, such as its commit, to every recording from now on. */
static inline void
drawscope_build_info(const char *key, const char *value)
{
  const DrawscopeApi *api = drawscope_api();
  if (api)
    api->build_info(key, value);
}

/* Gives a counter its value for the current frame. There may be 64, with ids of up to 63 bytes. */
static inline void
drawscope_counter(const char *id, const char *unit, double value)
{
  const DrawscopeApi *api = drawscope_api();
  if (api)
    api->counter(id, unit, value);
}

/* Ends any recording of this process and refuses all later ones. The agent honours this; it is no
 * defence against someone who changes the agent. */
static inline void
drawscope_forbid(void)
{
  const DrawscopeApi *api = drawscope_api();
  if (api)
    api->forbid();
}

#ifdef __cplusplus
}
#endif

#endif
