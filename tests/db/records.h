/* Small records, written as an agent writes them, for tests of what stores and carries them. */
#pragma once

#include "model/codec/ds-record.h"
#include "model/codec/ds-tile.h"
#include "remote/wire/ds-wire.h"

#include <glib.h>

/* Each function appends whole messages, header included, to `stream`. */

/* Opens a record, whose fields follow until record_end(). */
size_t record_begin(DsBuffer *stream, DsRecordType type);
void record_end(DsBuffer *stream, size_t mark);

/* PROCESS, and COUNTERS with the ids "frame_time" and "draw_calls". */
void put_introduction(DsBuffer *stream);
void put_frame(DsBuffer *stream, guint frame, guint surface, double time, double frame_time,
               double draws);
DsHash put_blob(DsBuffer *stream, const void *data, size_t size);
void put_goodbye(DsBuffer *stream, const char *reason);

/* CAPTURE_BEGIN, and plane 1: the 40x8 colour image of resource 1. */
void put_capture_begin(DsBuffer *stream, guint frame);

/* Calls 2N-1 and 2N, then draw N, which fills the plane with `shade`. Its state links to the
 * uniform `tint`, whose value is [shade, 0.1]. */
void put_draw(DsBuffer *stream, guint event, guint8 shade);
void put_call(DsBuffer *stream, guint number, const char *name);
void put_capture_end(DsBuffer *stream, guint frame, gboolean discard);
