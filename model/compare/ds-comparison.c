#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-comparison-private.h"

static void
add_row(DsComparison *self, DsMatch match, guint a, guint b, gboolean in_a, gboolean in_b)
{
  DsComparisonRow row = {
      .index = self->rows->len, .match = match, .events = {a, b}, .stands = {in_a, in_b}};

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    if (row.stands[side]) {
      row.reached[side] = row.events[side];
      self->places[side][row.events[side] - 1] = row.index;
    } else if (row.index > 0) {
      row.reached[side] = ds_comparison_get_row(self, row.index - 1)->reached[side];
    }
  }
  g_array_append_val(self->rows, row);
}

static void
add_rows(DsComparison *self, guint *const partners[2])
{
  const guint *counts = self->facts->n_events;
  g_autofree gboolean *in_order = ds_sequence_find_in_order(partners[DS_SIDE_A], counts[DS_SIDE_A]);

  /* An index plus 1 is an event's number, and DS_UNPAIRED plus 1 is 0. */
  for (guint a = 0, b = 0; a < counts[DS_SIDE_A] || b < counts[DS_SIDE_B];) {
    const gboolean more = a < counts[DS_SIDE_A];

    if (more && !in_order[a]) {
      const guint other = partners[DS_SIDE_A][a++] + 1;
      add_row(self, other ? DS_MATCH_MOVED : DS_MATCH_REMOVED, a, other, TRUE, FALSE);
    } else if (!more || partners[DS_SIDE_A][a] != b) {
      const guint other = partners[DS_SIDE_B][b++] + 1;
      add_row(self, other ? DS_MATCH_MOVED : DS_MATCH_ADDED, other, b, FALSE, TRUE);
    } else {
      add_row(self, DS_MATCH_SAME, ++a, ++b, TRUE, TRUE);
    }
  }
}

static void
insert_once(GHashTable *table, guint64 key, guint64 value)
{
  if (!g_hash_table_contains(table, &key))
    g_hash_table_add(table, g_memdup2((guint64[]){key, value}, 2 * sizeof key));
}

static guint64
get_pair_key(guint64 a, guint64 b)
{
  return ds_digest_mix(ds_digest_mix(0, a), b);
}

const DsOutput *
ds_event_find_same_output(const DsEvent *other, const DsEvent *event, guint index)
{
  const char *name = event->outputs[index].name;
  guint n_earlier = 0;

  for (guint i = 0; i < index; i++)
    n_earlier += g_strcmp0(event->outputs[i].name, name) == 0;
  for (guint i = 0; other && i < other->n_outputs; i++)
    if (g_strcmp0(other->outputs[i].name, name) == 0 && n_earlier-- == 0)
      return &other->outputs[i];
  return NULL;
}

static void
note_targets(DsComparison *self, const DsComparisonRow *row)
{
  const DsEvent *a = ds_comparison_get_event(self, row, DS_SIDE_A);
  const DsEvent *b = ds_comparison_get_event(self, row, DS_SIDE_B);

  for (guint i = 0; a && b && a->kind != DS_EVENT_UPLOAD && i < a->n_outputs; i++) {
    const DsOutput *first = &a->outputs[i], *second = ds_event_find_same_output(b, a, i);

    if (second && first->written && second->written) {
      insert_once(self->counterparts[DS_SIDE_A], first->resource, second->resource);
      insert_once(self->counterparts[DS_SIDE_B], second->resource, first->resource);
      insert_once(self->target_pairs, get_pair_key(first->resource, second->resource), 0);
    }
  }
}

guint64
ds_comparison_find_counterpart(DsComparison *self, DsSide side, guint64 serial)
{
  const guint64 *pair = g_hash_table_lookup(self->counterparts[side], &serial);
  return pair ? pair[1] : 0;
}

gboolean
ds_comparison_targets_correspond(DsComparison *self, guint64 a, guint64 b)
{
  const guint64 key = get_pair_key(a, b);
  return g_hash_table_contains(self->target_pairs, &key);
}

static DsComparisonRow *
get_row(DsComparison *self, guint index)
{
  return &g_array_index(self->rows, DsComparisonRow, index);
}

static void
count_rows(DsComparison *self)
{
  for (guint i = 0; i < self->rows->len; i++) {
    DsComparisonRow *row = get_row(self, i);

    if (row->match == DS_MATCH_MOVED && row->stands[DS_SIDE_B]) {
      const DsComparisonRow *twin = ds_comparison_find_row(self, DS_SIDE_A, row->events[DS_SIDE_A]);
      row->differences = twin->differences;
      row->n_differences = twin->n_differences;
      row->n_particular = twin->n_particular;
      row->incomplete = twin->incomplete;
      continue;
    }
    self->counts.events[row->match]++;
    self->counts.only_common += row->match == DS_MATCH_CHANGED && row->n_particular == 0;
    self->counts.incomplete += row->incomplete ? 1 : 0;
  }
}

static GHashTable *
new_table(void)
{
  return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

DsComparison *
ds_comparison_new(DsCapture *a, DsCapture *b, const DsTolerance *tolerance,
                  GCancellable *cancellable, GError **error)
{
  DsFacts *facts = ds_facts_read(a, b, cancellable, error);
  guint *partners[2];

  if (!facts)
    return NULL;

  g_autoptr(DsComparison) self = g_atomic_rc_box_new0(DsComparison);
  self->facts = facts;
  self->tolerance = tolerance ? *tolerance : (DsTolerance){0};
  self->rows = g_array_new(FALSE, FALSE, sizeof(DsComparisonRow));
  self->common = g_array_new(FALSE, FALSE, sizeof(DsCommonDifference));
  self->owned = g_ptr_array_new_with_free_func(g_free);
  self->differences = new_table();
  self->target_pairs = new_table();
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    self->counterparts[side] = new_table();
    self->places[side] = g_new0(guint, facts->n_events[side] + 1);
  }

  ds_align(facts, partners);
  add_rows(self, partners);
  g_free(partners[DS_SIDE_A]);
  g_free(partners[DS_SIDE_B]);

  for (guint i = 0; i < self->rows->len; i++)
    note_targets(self, get_row(self, i));
  for (guint i = 0; i < self->rows->len; i++) {
    DsComparisonRow *row = get_row(self, i);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (!row->stands[DS_SIDE_A] || !row->events[DS_SIDE_B])
      continue;
    ds_comparison_find_differences(self, row);
    if (row->match == DS_MATCH_SAME && row->n_differences > 0)
      row->match = DS_MATCH_CHANGED;
    self->counts.matched_draws += ds_comparison_get_any_event(self, row)->kind == DS_EVENT_DRAW;
  }
  ds_comparison_fold(self);
  count_rows(self);
  return g_steal_pointer(&self);
}

DsComparison *
ds_comparison_ref(DsComparison *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_comparison(gpointer data)
{
  DsComparison *self = data;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_hash_table_unref(self->counterparts[side]);
    g_free(self->places[side]);
  }
  g_hash_table_unref(self->target_pairs);
  g_hash_table_unref(self->differences);
  g_ptr_array_unref(self->owned);
  g_array_unref(self->common);
  g_array_unref(self->rows);
  ds_facts_free(self->facts);
}

void
ds_comparison_unref(DsComparison *self)
{
  g_atomic_rc_box_release_full(self, clear_comparison);
}

DsCapture *
ds_comparison_get_capture(DsComparison *self, DsSide side)
{
  return self->facts->captures[side];
}

const DsTolerance *
ds_comparison_get_tolerance(DsComparison *self)
{
  return &self->tolerance;
}

const DsComparisonCounts *
ds_comparison_get_counts(DsComparison *self)
{
  return &self->counts;
}

char *
ds_comparison_summarize(DsComparison *self)
{
  const char *const words[DS_N_MATCHES] = {_("same"), _("changed"), _("added"), _("removed"),
                                           _("moved")};
  GString *text = g_string_new(NULL);

  for (DsMatch match = 0; match < DS_N_MATCHES; match++) {
    if (self->counts.events[match] > 0)
      g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", self->counts.events[match],
                             words[match]);
    if (match == DS_MATCH_CHANGED && self->counts.only_common > 0)
      g_string_append_printf(text, _(" (%u only in common ways)"), self->counts.only_common);
  }
  if (text->len == 0)
    g_string_append(text, _("no events"));
  return g_string_free(text, FALSE);
}

guint
ds_comparison_get_n_rows(DsComparison *self)
{
  return self->rows->len;
}

const DsComparisonRow *
ds_comparison_get_row(DsComparison *self, guint index)
{
  return index < self->rows->len ? get_row(self, index) : NULL;
}

const DsComparisonRow *
ds_comparison_find_row(DsComparison *self, DsSide side, guint event)
{
  if (event < 1 || event > self->facts->n_events[side])
    return NULL;
  return get_row(self, self->places[side][event - 1]);
}

const DsEvent *
ds_comparison_get_event(DsComparison *self, const DsComparisonRow *row, DsSide side)
{
  return ds_capture_get_event(self->facts->captures[side], row->events[side]);
}

const DsEvent *
ds_comparison_get_any_event(DsComparison *self, const DsComparisonRow *row)
{
  return ds_comparison_get_event(self, row, row->stands[DS_SIDE_A] ? DS_SIDE_A : DS_SIDE_B);
}

guint
ds_comparison_get_n_common(DsComparison *self)
{
  return self->common->len;
}

const DsCommonDifference *
ds_comparison_get_common(DsComparison *self, guint index)
{
  return index < self->common->len ? &g_array_index(self->common, DsCommonDifference, index) : NULL;
}

/* Of the event, or of the nearest one before it that has any. */
static const DsOutput *
find_output(DsCapture *capture, guint number, const char *name)
{
  for (const DsEvent *event; (event = ds_capture_get_event(capture, number)); number--)
    if (event->n_outputs > 0)
      return (name ? ds_event_find_output(event, name) : NULL) ?: ds_event_get_main_output(event);
  return NULL;
}

void
ds_comparison_get_images(DsComparison *self, const DsComparisonRow *row, const char *output,
                         DsImageRef images[2])
{
  const DsSide lead = row->events[DS_SIDE_A] ? DS_SIDE_A : DS_SIDE_B, other = 1 - lead;
  DsCapture *const *captures = self->facts->captures;
  const DsOutput *shown = find_output(captures[lead], row->events[lead], output);

  images[DS_SIDE_A] = images[DS_SIDE_B] = (DsImageRef){0};
  if (!shown)
    return;
  images[lead] = ds_output_get_image(shown, row->events[lead]);

  const guint event = row->events[other] ?: MAX(row->reached[other], 1);
  const guint64 serial =
      row->events[other] ? 0 : ds_comparison_find_counterpart(self, lead, shown->resource);
  if (serial) {
    images[other] = ds_output_get_image(shown, event);
    images[other].resource = serial;
  } else if ((shown = find_output(captures[other], event, shown->name))) {
    images[other] = ds_output_get_image(shown, event);
  }
  images[other].after = row->events[other] || row->reached[other];
}

static const struct {
  const char *id, *title;
} matches[DS_N_MATCHES] = {
    {"same", NC_("event", "Same")},   {"changed", NC_("event", "Changed")},
    {"added", NC_("event", "Added")}, {"removed", NC_("event", "Removed")},
    {"moved", NC_("event", "Moved")},
};

const char *
ds_match_get_id(DsMatch match)
{
  return matches[match].id;
}

const char *
ds_match_get_title(DsMatch match)
{
  return g_dpgettext2(GETTEXT_PACKAGE, "event", matches[match].title);
}
