#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-comparison-private.h"
#include "model/compare/ds-image-difference.h"
#include "model/compare/ds-output-difference.h"
#include "model/ds-pixel-history.h"

/* A draw of no more vertices is taken to cover its target, and to read each pixel's own texel. */
#define FULL_SCREEN_VERTICES 6

static void
add_sentence(DsFirstDifference *self, const char *sentence)
{
  g_autofree char *before = self->explanation;
  self->explanation = before ? g_strconcat(before, " ", sentence, NULL) : g_strdup(sentence);
}

static DsImagesRecorded
get_least_recorded(DsComparison *comparison, const DsComparisonRow *row)
{
  DsImagesRecorded least = DS_IMAGES_EXACT;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    const DsEvent *event = ds_comparison_get_event(comparison, row, side);
    if (event && event->n_outputs > 0)
      least = MIN(least, event->images);
  }
  return least;
}

/* The outputs of a deferred event count for the last of its pass, so the difference seen there may
 * be the work of any of them. */
static void
explain_with_suspects(DsFirstDifference *self, DsComparison *comparison)
{
  const DsComparisonRow *seen = self->row;
  gboolean deferred = FALSE;

  for (guint i = seen->index; i > 0; i--) {
    const DsComparisonRow *row = ds_comparison_get_row(comparison, i - 1);

    if (get_least_recorded(comparison, row) != DS_IMAGES_DEFERRED)
      break;
    deferred = TRUE;
    if (row->match != DS_MATCH_SAME)
      self->row = row;
  }
  ds_first_difference_explain(self, comparison);
  if (deferred)
    add_sentence(self, _("The images were read only at the end of the pass, so another event of "
                         "the pass may be the cause."));
}

DsFirstDifference *
ds_first_difference_find(DsComparison *comparison, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsFirstDifference) self = g_new0(DsFirstDifference, 1);
  guint n_unread = 0, n_damaged = 0;

  for (guint i = 0; !self->row && i < ds_comparison_get_n_rows(comparison); i++) {
    const DsComparisonRow *row = ds_comparison_get_row(comparison, i);
    const DsImagesRecorded recorded = get_least_recorded(comparison, row);
    gboolean damaged = FALSE;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    n_unread += recorded == DS_IMAGES_NONE;
    if (recorded == DS_IMAGES_EXACT && ds_outputs_differ(comparison, row, self, &damaged))
      self->row = row;
    else
      n_damaged += damaged ? 1 : 0;
  }

  if (self->row) {
    explain_with_suspects(self, comparison);
    g_autofree char *name = ds_comparison_row_dup_name(self->row);
    self->headline = g_strdup_printf(_("%s is the first whose output differs"), name);
  } else if (n_unread || n_damaged) {
    self->headline = g_strdup(_("No recorded output differs"));
    if (n_unread)
      self->explanation =
          g_strdup_printf(ngettext("The output of %u event was not read back.",
                                   "The outputs of %u events were not read back.", n_unread),
                          n_unread);
  } else {
    self->headline = g_strdup(_("No output differs"));
    self->explanation = g_strdup(_("Every event writes the same pixels in both frames."));
  }
  if (n_damaged) {
    g_autofree char *sentence = g_strdup_printf(
        ngettext("The output of %u event is damaged, and was not compared.",
                 "The outputs of %u events are damaged, and were not compared.", n_damaged),
        n_damaged);
    add_sentence(self, sentence);
  }
  return g_steal_pointer(&self);
}

/* One side's history of a pixel, being stepped through. */
typedef struct {
  GArray *changes;
  guint next;
  DsPixel value;
  guint width, height;
  DsPixelFormat format;
} Track;

static void
track_clear(Track *track)
{
  g_clear_pointer(&track->changes, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Track, track_clear)

/* `x` and `y` are in an image of the size of `lead`. */
static gboolean
track_init(Track *track, const Track *lead, DsCapture *capture, const DsImageRef *image, guint x,
           guint y, GError **error)
{
  if (!ds_image_query(capture, image, &track->width, &track->height, &track->format, error))
    return FALSE;
  x = ds_stretch_position(x, lead->width, track->width);
  y = ds_stretch_position(y, lead->height, track->height);
  track->changes = ds_pixel_history(capture, image, x, y, error);
  if (!track->changes)
    return FALSE;
  if (track->changes->len > 0) {
    track->value = g_array_index(track->changes, DsPixelChange, 0).before;
    return TRUE;
  }

  g_autoptr(DsImage) pixel = ds_pixel_read(capture, image, x, y, error);
  return pixel && ds_image_get_pixel(pixel, 0, 0, &track->value);
}

static guint
track_peek(const Track *track, DsComparison *comparison, DsSide side)
{
  if (track->next == track->changes->len)
    return G_MAXUINT;
  return ds_comparison_find_row(comparison, side,
                                g_array_index(track->changes, DsPixelChange, track->next).event)
      ->index;
}

/* Returns whether the pixel differs in the end. */
static gboolean
find_culprit(DsComparison *comparison, Track *const tracks[2], const DsComparisonRow **culprit)
{
  const DsComparisonRow *first = NULL, *since = NULL;
  DsPixelRule rule;

  ds_pixel_rule_init(&rule, &tracks[0]->format, &tracks[1]->format, comparison->tolerance.pixel);
  for (;;) {
    const guint next[2] = {track_peek(tracks[0], comparison, DS_SIDE_A),
                           track_peek(tracks[1], comparison, DS_SIDE_B)};
    const DsComparisonRow *row = ds_comparison_get_row(comparison, MIN(next[0], next[1]));

    if (!row)
      break;
    for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
      Track *track = tracks[side];
      if (next[side] == row->index)
        track->value = g_array_index(track->changes, DsPixelChange, track->next++).after;
    }
    since =
        ds_pixel_rule_differs(&rule, &tracks[0]->value, &tracks[1]->value) ? since ?: row : NULL;
    first = first ?: since;
  }
  *culprit = since ?: first;
  return ds_pixel_rule_differs(&rule, &tracks[0]->value, &tracks[1]->value);
}

/* Moves `images` and the pixel to a source that the row copies a difference from, if it has one. */
static gboolean
follow_source(DsComparison *comparison, const DsComparisonRow *row, const Track *lead,
              DsImageRef images[2], guint *x, guint *y)
{
  DsCapture *capture = ds_comparison_get_capture(comparison, DS_SIDE_A);
  const DsEvent *a = ds_comparison_get_event(comparison, row, DS_SIDE_A);
  const DsEvent *b = ds_comparison_get_event(comparison, row, DS_SIDE_B);

  if (!a || !b || row->n_particular > 0 || a->vertices > FULL_SCREEN_VERTICES)
    return FALSE;
  for (guint i = 0; i < a->n_inputs; i++) {
    const DsInput *first = &a->inputs[i], *second = ds_event_find_same_input(b, first);
    guint width, height;

    if (!second || !ds_comparison_targets_correspond(comparison, first->resource, second->resource))
      continue;

    const DsImageRef sources[2] = {ds_input_get_image(first, a->number),
                                   ds_input_get_image(second, b->number)};
    if (!ds_image_query(capture, &sources[0], &width, &height, NULL, NULL))
      continue;
    const guint source_x = ds_stretch_position(*x, lead->width, width);
    const guint source_y = ds_stretch_position(*y, lead->height, height);
    if (ds_pixels_differ(comparison, sources, source_x, source_y)) {
      memcpy(images, sources, sizeof sources);
      *x = source_x;
      *y = source_y;
      return TRUE;
    }
  }
  return FALSE;
}

static void
describe_pixel(DsFirstDifference *self, DsComparison *comparison, const DsImageRef images[2],
               gboolean differs)
{
  if (!self->row) {
    self->cause = differs ? DS_CAUSE_INHERITED : DS_CAUSE_NONE;
    self->headline = g_strdup_printf(differs ? _("Pixel %u, %u differed before the frame began")
                                             : _("Pixel %u, %u does not differ"),
                                     self->x, self->y);
    self->explanation = g_strdup(differs ? _("No event has changed it up to here.")
                                         : _("It is the same after every event up to here."));
    return;
  }

  const DsSide side = self->row->events[DS_SIDE_A] ? DS_SIDE_A : DS_SIDE_B;
  const DsOutput *output = ds_event_find_covering_output(
      ds_comparison_get_event(comparison, self->row, side), &images[side]);

  self->output = g_strdup(output ? output->name : NULL);
  explain_with_suspects(self, comparison);

  g_autofree char *name = ds_comparison_row_dup_name(self->row);
  self->headline =
      g_strdup_printf(_("%s is the first to make pixel %u, %u differ"), name, self->x, self->y);
  if (!differs)
    add_sentence(self, _("A later event makes the pixel the same again."));
}

DsFirstDifference *
ds_first_difference_find_at(DsComparison *comparison, const DsImageRef images[2], guint x, guint y,
                            GError **error)
{
  g_autoptr(DsFirstDifference) self = g_new0(DsFirstDifference, 1);
  DsImageRef followed[2] = {images[DS_SIDE_A], images[DS_SIDE_B]};
  const DsComparisonRow *carrier = NULL;
  gboolean differs;

  *self = (DsFirstDifference){.n_pixels = DS_UNKNOWN, .has_pixel = TRUE, .x = x, .y = y};
  for (;;) {
    g_auto(Track) a = {0};
    g_auto(Track) b = {0};

    if (!track_init(&a, &a, ds_comparison_get_capture(comparison, DS_SIDE_A), &followed[0], self->x,
                    self->y, error) ||
        !track_init(&b, &a, ds_comparison_get_capture(comparison, DS_SIDE_B), &followed[1], self->x,
                    self->y, error))
      return NULL;
    differs = find_culprit(comparison, (Track *[]){&a, &b}, &self->row);
    if (!differs || !self->row || (carrier && self->row->index >= carrier->index) ||
        !follow_source(comparison, self->row, &a, followed, &self->x, &self->y))
      break;
    carrier = self->row;
  }

  describe_pixel(self, comparison, followed, differs);
  if (carrier)
    add_sentence(self, _("Later passes carry the difference to the pixel that was chosen."));
  return g_steal_pointer(&self);
}

void
ds_first_difference_free(DsFirstDifference *self)
{
  g_free(self->output);
  g_free(self->headline);
  g_free(self->explanation);
  g_free(self);
}
