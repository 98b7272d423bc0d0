/* The frame that each Direct3D program draws: on blue, a red square at the top left, then a square
 * at the bottom right with a green and yellow texture. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unknwn.h>
#include <windows.h>

enum {
  SCENE_SIZE = 256,
  SCENE_FRAMES = 8
};

typedef struct {
  float x, y, z, u, v;
} SceneVertex;

/* Two triangle strips. */
static const SceneVertex scene_vertices[] = {
    {-0.75f, 0.25f, 0.5f, 0, 1}, {-0.75f, 0.75f, 0.5f, 0, 0}, {-0.25f, 0.25f, 0.5f, 1, 1},
    {-0.25f, 0.75f, 0.5f, 1, 0}, {0.25f, -0.75f, 0.5f, 0, 1}, {0.25f, -0.25f, 0.5f, 0, 0},
    {0.75f, -0.75f, 0.5f, 1, 1}, {0.75f, -0.25f, 0.5f, 1, 0},
};

/* One row of two texels, as ARGB. */
static const DWORD scene_texels[] = {0xff00ff00, 0xffffff00};

#define CHECK(call) scene_check(call, #call)

static inline void
scene_check(HRESULT result, const char *call)
{
  if (FAILED(result)) {
    fprintf(stderr, "%s failed with 0x%08lx\n", call, result);
    exit(2);
  }
}

static inline HWND
scene_open_window(void)
{
  return CreateWindowA("STATIC", "Direct3D", WS_POPUP | WS_VISIBLE, 0, 0, SCENE_SIZE, SCENE_SIZE,
                       NULL, NULL, NULL, NULL);
}

static IUnknown *scene_objects[32];
static int scene_object_count;

static inline void
scene_keep(void *object)
{
  scene_objects[scene_object_count++] = object;
}

/* Checks a call that creates `object`, and keeps that for scene_release(). */
#define CREATE(object, call) (CHECK(call), scene_keep(object))

/* Wine's rendering thread can crash if the process exits with a device alive. */
static inline void
scene_release(void)
{
  while (scene_object_count > 0) {
    scene_object_count--;
    IUnknown_Release(scene_objects[scene_object_count]);
  }
}
