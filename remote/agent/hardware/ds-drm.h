/* The DRM devices that the process has open, and what the kernel says of its use of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DS_MAX_DRM_FILES 16
#define DS_MAX_DRM_ITEMS 12
#define DS_MAX_DRM_NAME 32

typedef struct {
  int fd;
  char node[DS_MAX_DRM_NAME]; /* such as renderD128 */
} DsDrmFile;

typedef struct {
  char name[DS_MAX_DRM_NAME];
  uint64_t nanoseconds, cycles, total_cycles, capacity;
  bool has_time;
} DsDrmEngine;

typedef struct {
  char name[DS_MAX_DRM_NAME];
  uint64_t bytes;
  int rank; /* of the key that gave it */
} DsDrmRegion;

typedef struct {
  DsDrmFile file;
  char driver[DS_MAX_DRM_NAME];
  uint64_t id;
  double time;
  DsDrmEngine engines[DS_MAX_DRM_ITEMS];
  DsDrmRegion regions[DS_MAX_DRM_ITEMS];
  size_t n_engines, n_regions;
} DsDrmClient;

/* The agent's own render node, or -1. It is left out of the list. */
extern _Atomic int ds_drm_own_fd;

size_t ds_drm_list(DsDrmFile files[DS_MAX_DRM_FILES]);

/* Whether `fd` is a DRM node. */
bool ds_drm_identify(int fd, DsDrmFile *file);

/* False if the file's driver keeps no statistics. */
bool ds_drm_read(const DsDrmFile *file, DsDrmClient *client);

/* The engine with that name, or NULL. */
const DsDrmEngine *ds_drm_engine(const DsDrmClient *client, const char *name);
