/* Writes small captures into a real session, for tests of what reads them.
 *
 * Trees are written as the members of a JSON object, with ' for ". An array of numbers is of
 * floats. Strings of these forms stand for other nodes: 'GL_NAME' or 'GL_NAME=0x1406' (an enum),
 * '#3' (a resource), '!reason' (missing) and what scene_blob() returns. */
#pragma once

#include "model/ds-image.h"
#include "tests/db/fixture.h"

#define SCENE_WIDTH 80
#define SCENE_HEIGHT 40
#define SCENE_ALL ((DsRect){0, 0, SCENE_WIDTH, SCENE_HEIGHT})

#define RGBA8 (&(DsPixelFormat){DS_SCALAR_U8, 4, {8, 8, 8, 8}, true, false})
#define FLOAT32 (&(DsPixelFormat){DS_SCALAR_F32, 1, {32}, false, false})

/* An entry of `outputs`, with more members after it if wanted. */
#define OUTPUT(name, aspect, serial, more)                                                         \
  "{'name':'" name "','aspect':'" aspect "','resource':'#" #serial "'" more "}"
#define COLOR(serial) OUTPUT("color0", "color", serial, "")

DsValue *parse_tree(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One scene is built at a time. */
void scene_begin(Fixture *fixture);
void scene_record(DsRecordType type, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *scene_blob(const void *data, gsize size);

/* A resource with one plane, whose id is its serial. Pixels are four bytes, and start as zero. */
void scene_add_image(guint serial, const char *members, const char *aspect,
                     const DsPixelFormat *format);

/* Fills a rectangle as the next event's work, and stores the tiles that it changes. */
void scene_paint(guint serial, DsRect rect, const void *pixel);
/* Stores every tile, as the next event finds it. */
void scene_snapshot(guint serial);

void scene_call(const char *name, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds an event with a call of its own, read back exactly unless it says otherwise. */
void scene_event(const char *kind, const char *format, ...) G_GNUC_PRINTF(2, 3);
DsCapture *scene_finish(void);

/* Takes `text`. */
void assert_text(char *text, const char *expected);
/* Takes an array of guint, and compares it with such as "1 4 5". */
void assert_numbers(GArray *numbers, const char *expected);
