#include "config.h"

#include "model/ds-hitches.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define WINDOW 31
#define LEAST_WINDOW 5
#define FACTOR 2
#define LEAST_EXCESS_MS 5

/* clang-format off */
static const struct {
  const char *counter, *unit, *label;
} causes[DS_N_HITCH_CAUSES] = {
  {"shader_compiles", "count", N_("Shaders compiled")},
  {"program_links", "count", N_("Programs linked")},
  {"texture_bytes_uploaded", "bytes", N_("Uploaded to textures")},
  {"buffer_bytes_uploaded", "bytes", N_("Uploaded to buffers")},
  {"bytes_read_back", "bytes", N_("Read back")},
  {"textures_created", "count", N_("Textures created")},
  {"buffers_created", "count", N_("Buffers created")},
  {"framebuffers_created", "count", N_("Framebuffers created")},
  {"draw_calls", "count", N_("Draw calls")},
  {"cpu_time", "ms", N_("On the CPU")},
  {"wait_time", "ms", N_("Waiting")},
};
/* clang-format on */

struct _DsHitchFinder {
  GArray *hitches;
  GArray *window_starts; /* double: for each hitch, when the frames that it is judged by began */
  guint explained;
  guint64 seen;
  DsSample last;
  gboolean in_hitch;
  double values[WINDOW], times[WINDOW];
};

DsHitchFinder *
ds_hitch_finder_new(void)
{
  DsHitchFinder *self = g_new0(DsHitchFinder, 1);

  self->hitches = g_array_new(FALSE, FALSE, sizeof(DsHitch));
  self->window_starts = g_array_new(FALSE, FALSE, sizeof(double));
  return self;
}

void
ds_hitch_finder_free(DsHitchFinder *self)
{
  g_array_unref(self->hitches);
  g_array_unref(self->window_starts);
  g_free(self);
}

static void
judge_frame(const DsSample *sample, gpointer data)
{
  DsHitchFinder *self = data;
  guint count = (guint)MIN(self->seen, WINDOW);
  double bound = fmin(sample->value / FACTOR, sample->value - LEAST_EXCESS_MS);
  guint faster = 0;
  gboolean slow;

  if (sample->frame <= self->last.frame)
    return;
  for (guint i = 0; i < count; i++)
    faster += self->values[i] < bound;
  slow = count >= LEAST_WINDOW && faster > count / 2;

  /* A stretch of equally slow frames is one hitch. */
  if (slow && (!self->in_hitch || self->last.value < bound)) {
    DsHitch hitch = {.frame = sample->frame,
                     .time = sample->time,
                     .frame_time = sample->value,
                     .usual = ds_series_summarize(self->values, count).median};

    g_array_append_val(self->hitches, hitch);
    g_array_append_val(self->window_starts,
                       self->times[self->seen < WINDOW ? 0 : self->seen % WINDOW]);
  }
  self->in_hitch = slow;
  self->last = *sample;
  self->values[self->seen % WINDOW] = sample->value;
  self->times[self->seen++ % WINDOW] = sample->time;
}

static gboolean
explain(DsHitch *hitch, const DsSpan *span, double from, GError **error)
{
  hitch->n_causes = 0;
  for (guint i = 0; i < DS_N_HITCH_CAUSES; i++) {
    int counter = ds_run_info_find_counter(span->run, causes[i].counter);
    DsSeries series = {span->run->number, span->surface->surface, (guint)counter};
    DsHitchCause cause = {causes[i].counter, NAN, NAN};
    g_autoptr(GArray) samples = NULL;
    double before[WINDOW];
    guint count = 0;

    if (counter < 0)
      continue;
    samples = ds_session_read_samples(span->session, &series, from, hitch->time, error);
    if (samples == NULL)
      return FALSE;
    for (guint j = 0; j < samples->len; j++) {
      const DsSample *sample = &g_array_index(samples, DsSample, j);

      if (sample->frame == hitch->frame)
        cause.value = sample->value;
      else if (sample->frame < hitch->frame && count < WINDOW)
        before[count++] = sample->value;
    }
    cause.usual = fmax(ds_series_summarize(before, count).median, 0);

    /* A time is only to blame if it makes up a good part of the delay. */
    if (cause.value > FACTOR * cause.usual &&
        (!g_str_equal(causes[i].unit, "ms") ||
         cause.value - cause.usual > (hitch->frame_time - hitch->usual) / 3))
      hitch->causes[hitch->n_causes++] = cause;
  }
  return TRUE;
}

GArray *
ds_hitch_finder_update(DsHitchFinder *self, const DsSpan *span, GCancellable *cancellable,
                       GError **error)
{
  int frame_time = ds_run_info_find_counter(span->run, "frame_time");
  DsSpan unseen = *span;

  unseen.from = fmax(span->from, self->last.time);
  if (frame_time >= 0 &&
      !ds_span_visit(&unseen, (guint)frame_time, judge_frame, self, cancellable, error))
    return NULL;
  for (; self->explained < self->hitches->len; self->explained++)
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !explain(&g_array_index(self->hitches, DsHitch, self->explained), span,
                 g_array_index(self->window_starts, double, self->explained), error))
      return NULL;
  return g_array_copy(self->hitches);
}

char *
ds_hitch_describe_causes(const DsHitch *self)
{
  GString *text = g_string_new(self->n_causes == 0 ? _("No counter stands out") : NULL);

  for (guint i = 0, row = 0; i < self->n_causes; i++) {
    g_autofree char *value = NULL;

    while (causes[row].counter != self->causes[i].counter)
      row++;
    value = ds_series_format(self->causes[i].value, causes[row].unit);
    g_string_append_printf(text, "%s%s: %s", i > 0 ? " · " : "", _(causes[row].label), value);
  }
  return g_string_free(text, FALSE);
}
