/* Finds a draw of a captured frame again in later frames.
 *
 * A draw has no name, and its number shifts as a scene changes. So it is known by what it draws, at
 * several levels of detail, and by its place among the draws that are alike at each. */
#pragma once

#include "remote/agent/state/ds-state.h"

/* From the most particular. All hold the programs, the function and the primitive. */
typedef enum {
  DS_LIKE_EXACTLY,
  DS_LIKE_MATERIAL, /* the framebuffer and first texture */
  DS_LIKE_GEOMETRY, /* the arguments and vertex array */
  DS_LIKE_PROGRAM,
  DS_N_LIKENESSES
} DsLikeness;

/* The program's own programs, never variants. A pointer is stale once its serial differs. */
typedef struct {
  DsObject *objects[DS_N_STAGES];
  uint64_t serials[DS_N_STAGES];
} DsStagePrograms;

typedef struct {
  unsigned event;
  DsStagePrograms programs;
  uint64_t keys[DS_N_LIKENESSES];
} DsLandmark;

typedef struct {
  DsLandmark landmark;
  DsLikeness likeness; /* the one in use */
  struct {
    unsigned place, count; /* in the captured frame */
    unsigned seen;         /* in this frame */
    unsigned doubts;       /* frames for which it is passed over */
  } alike[DS_N_LIKENESSES];
} DsDrawFinder;

/* Of the call that is about to be made. The first fills in only the programs and DS_LIKE_PROGRAM,
 * which costs less. */
void ds_landmark_begin(DsLandmark *landmark, const DsCall *call);
void ds_landmark_complete(DsLandmark *landmark, const DsCall *call);

/* The rest are guarded by the capture lock. Those of the capture in progress are added, and then
 * kept under its frame's number. */
void ds_landmarks_add(const DsLandmark *landmark);
void ds_landmarks_keep(uint64_t frame);
void ds_landmarks_clear(void);

/* Returns why the draw cannot be looked for, or NULL. */
const char *ds_finder_init(DsDrawFinder *finder, uint64_t frame, unsigned event);

/* Call it once for each draw of a frame whose DS_LIKE_PROGRAM is the finder's. */
bool ds_finder_matches(DsDrawFinder *finder, const DsLandmark *draw);
void ds_finder_end_frame(DsDrawFinder *finder);
bool ds_finder_equal(const DsDrawFinder *a, const DsDrawFinder *b);
