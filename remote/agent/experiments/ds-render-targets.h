/* What the views know of the program's render targets and its window. All of it needs the capture
 * lock and the guard. */
#pragma once

#include "remote/agent/experiments/ds-experiments-private.h"

typedef struct DsTargetImage DsTargetImage;

typedef struct {
  GLuint framebuffer;
  DsTargetImage *image; /* NULL without a colour attachment */
  int width, height;
  bool has_depth;
} DsTarget;

/* Its size is 0 where the context has no window. */
DsTarget ds_window_target(void);

/* Of its depth buffer, or of red. */
int ds_window_bits(bool of_depth);

/* Finds what is being drawn to, and notes that it was. */
DsTarget ds_target_find(void);
void ds_target_note_copy(const DsCall *call);

/* Whether it is the window, and whether it has the window's shape, to within the rounding of a
 * scaled size. With no window, any target stands for it. */
bool ds_target_is_shown(const DsTarget *target);
bool ds_target_is_like_window(const DsTarget *target);

/* Whether a draw is a quad that samples what was rendered before, and whether it is one that fills
 * a texture, such as a height map, which other draws need as it is. */
bool ds_is_compositing(const DsDraw *draw);
bool ds_is_computing_texture(const DsDraw *draw, const DsTarget *target);

/* Clears the bound target to black, unless this frame has cleared it. Many programs never clear,
 * since their draws cover everything, but lines and sums would pile up. */
void ds_target_clear_once(const DsTarget *target);
void ds_target_count_as_cleared(const DsTarget *target);

/* Makes the draw where the program sent it, so that what it renders once is not lost, and then
 * binds the window for it. The second says whether that has happened in this frame. */
void ds_divert_to_window(const DsDraw *draw, const DsTarget *from);
bool ds_window_has_gathered(void);

/* Until the draw is over, with no mask and no dithering. */
void ds_write_all_channels(void);
