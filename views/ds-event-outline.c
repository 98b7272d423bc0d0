#include "views/ds-event-outline.h"

/* Counts the pass. Deeper groups share the heading of the one around them. */
#define MAX_DEPTH 12

const char *
ds_event_outline_get_label(const DsEvent *event)
{
  const DsGroup *group = event->group;

  return group && group->first_event == group->last_event ? group->name : NULL;
}

/* A group around all of a pass would only repeat the pass's heading. */
static gboolean
deserves_heading(const DsGroup *group, const DsPass *pass)
{
  return group->first_event != group->last_event && g_strcmp0(group->name, pass->name) != 0 &&
         (group->first_event > pass->first_event || group->last_event < pass->last_event);
}

/* The subjects of the headings above an event, outermost first. */
static guint
find_subjects(const DsEvent *event, gconstpointer subjects[MAX_DEPTH])
{
  guint count = 1;

  subjects[0] = event->pass;
  for (const DsGroup *group = event->group; group; group = group->parent) {
    if (group->depth + 1 < MAX_DEPTH && count < MAX_DEPTH && deserves_heading(group, event->pass)) {
      memmove(subjects + 2, subjects + 1, (count - 1) * sizeof *subjects);
      subjects[1] = group;
      count++;
    }
  }
  return count;
}

static void
add_count(gint64 *total, gint64 count)
{
  if (count >= 0 && __builtin_add_overflow(MAX(*total, 0), count, total))
    *total = G_MAXINT64;
}

static void
add_event(DsOutlineRow *row, const DsEvent *event)
{
  row->event = event;
  if (row->n_events++ == 0)
    row->first_event = event->number;
  row->has_error |= event->error != NULL;
  add_count(&row->primitives, event->primitives);
  add_count(&row->pixels_changed, event->pixels_changed);
}

static guint
append_row(GArray *rows, DsOutlineRowKind kind, guint depth, gconstpointer subject)
{
  DsOutlineRow row = {.kind = kind,
                      .depth = depth,
                      .subject = subject,
                      .primitives = DS_UNKNOWN,
                      .pixels_changed = DS_UNKNOWN};

  g_array_append_val(rows, row);
  return rows->len - 1;
}

GArray *
ds_event_outline_new(DsCapture *capture, GArray *events, gboolean nested, GHashTable *collapsed)
{
  GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(DsOutlineRow), events->len);
  guint open[MAX_DEPTH];
  guint n_open = 0;

  for (guint i = 0; i < events->len; i++) {
    const DsEvent *event = ds_capture_get_event(capture, g_array_index(events, guint, i));
    gconstpointer subjects[MAX_DEPTH];
    guint n_subjects = nested ? find_subjects(event, subjects) : 0;
    gboolean hidden = FALSE;
    guint depth = 0;

    for (; depth < n_subjects && !hidden; depth++) {
      if (depth >= n_open ||
          g_array_index(rows, DsOutlineRow, open[depth]).subject != subjects[depth]) {
        open[depth] = append_row(rows, depth ? DS_OUTLINE_ROW_GROUP : DS_OUTLINE_ROW_PASS, depth,
                                 subjects[depth]);
        n_open = depth + 1;
      }

      DsOutlineRow *heading = &g_array_index(rows, DsOutlineRow, open[depth]);
      add_event(heading, event);
      hidden = heading->collapsed = g_hash_table_contains(collapsed, subjects[depth]);
    }
    n_open = depth;
    if (!hidden) {
      guint row = append_row(rows, DS_OUTLINE_ROW_EVENT, depth, NULL);

      add_event(&g_array_index(rows, DsOutlineRow, row), event);
    }
  }
  return rows;
}

static gboolean
hides(const DsOutlineRow *row, guint event)
{
  if (!row->collapsed || event > row->event->number || event < row->event->pass->first_event)
    return FALSE;
  return row->kind == DS_OUTLINE_ROW_PASS || event >= ((const DsGroup *)row->subject)->first_event;
}

int
ds_event_outline_find(GArray *rows, guint event)
{
  for (guint i = 0; i < rows->len; i++) {
    const DsOutlineRow *row = &g_array_index(rows, DsOutlineRow, i);

    if (row->kind == DS_OUTLINE_ROW_EVENT ? row->event->number == event : hides(row, event))
      return (int)i;
  }
  return -1;
}
