/* The history of each plane of an image: reads it, and sends the tiles that have changed. */
#pragma once

#include "remote/agent/images/ds-dirty.h"

/* Some layers of one level and aspect of an image. */
typedef struct {
  DsImage *image;
  DsAspect aspect;
  int level, layer, layers;
} DsView;

/* Records a view, or a whole texture, as an event finds it, unless that is already done. A view
 * that is `watched` is about to be written, so a copy is kept to compare with. */
void ds_view_record_before(const DsView *view, unsigned event, bool watched);
void ds_image_record_before(DsImage *image, unsigned event);

/* Reads a view that should be up to date once more, and returns how many pixels were not. */
uint64_t ds_view_verify(const DsView *view, unsigned event);

/* Records what an event did within `region` of one of the view's layers. Returns how many of its
 * pixels changed, or -1 if it could not be read. */
int64_t ds_view_record_after(const DsView *view, int layer, unsigned event, DsRect region,
                             DsChanges *changes);

/* The samples of a large multisampled image are too dear to read after every event. */
bool ds_view_defers_samples(const DsView *view);
void ds_view_record_samples(const DsView *view, unsigned event);

/* For writes that were not recorded: the next use reads the planes again. */
void ds_view_mark_stale(const DsView *view);
void ds_planes_mark_all_stale(DsImage *image);

void ds_planes_forget_level(DsImage *image, int level);
void ds_planes_free(DsImage *image);
void ds_planes_clear(void);
