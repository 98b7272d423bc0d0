#include "config.h"

#include "model/profile/ds-cost-rows.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-draw-facts.h"

const char *const ds_cost_groupings[] = {"event",  "pass",  "program", "texture",
                                         "target", "blend", NULL};

typedef struct {
  DsCapture *capture;
  GPtrArray *rows;
  GHashTable *by_key;
} Gathering;

static void
row_free(gpointer data)
{
  DsCostRow *row = data;

  g_free(row->title);
  g_free(row->detail);
  g_array_unref(row->events);
  g_free(row->counters);
  g_free(row);
}

/* Takes `key`. The other arguments describe the row if it is new. */
static DsCostRow *
add_to_row(Gathering *gathering, char *key, guint event, const char *title, const char *detail)
{
  DsCostRow *row = g_hash_table_lookup(gathering->by_key, key);

  if (!row) {
    row = g_new0(DsCostRow, 1);
    row->title = g_strdup(title);
    row->detail = g_strdup(detail ?: "");
    row->events = g_array_new(FALSE, FALSE, sizeof(guint));
    g_ptr_array_add(gathering->rows, row);
  }
  g_hash_table_insert(gathering->by_key, key, row);
  if (row->events->len == 0 || g_array_index(row->events, guint, row->events->len - 1) != event)
    g_array_append_val(row->events, event);
  return row;
}

static void
add_to_resource(Gathering *gathering, guint event, guint64 serial, const char *if_none)
{
  const DsResource *resource = ds_capture_lookup_resource(gathering->capture, serial);
  DsCostRow *row =
      add_to_row(gathering, g_strdup_printf("%" G_GUINT64_FORMAT, serial), event,
                 serial ? ds_capture_get_resource_title(gathering->capture, serial) : if_none,
                 resource ? resource->summary : NULL);
  row->resource = serial;
}

static void
add_as_event(Gathering *gathering, const DsEvent *event)
{
  g_autofree char *title = ds_event_describe(event);
  g_autofree char *place = ds_event_dup_place(event);
  g_autofree char *detail =
      event->program
          ? g_strdup_printf("%s · %s", place,
                            ds_capture_get_resource_title(gathering->capture, event->program))
          : g_strdup(place);

  add_to_row(gathering, g_strdup_printf("%u", event->number), event->number, title, detail)
      ->number = event->number;
}

static char *
describe_equation(DsValue *target, const char *channels)
{
  g_autofree char *source = g_strconcat("src_", channels, NULL);
  g_autofree char *destination = g_strconcat("dst_", channels, NULL);
  g_autofree char *path = g_strconcat("equation_", channels, NULL);
  const char *equation = ds_enum_short_name(ds_value_get_string(target, path));
  gboolean adds = !*equation || g_str_equal(equation, "FUNC_ADD");

  return g_strdup_printf("%s, %s%s%s", ds_enum_short_name(ds_value_get_string(target, source)),
                         ds_enum_short_name(ds_value_get_string(target, destination)),
                         adds ? "" : ", ", adds ? "" : equation);
}

static gboolean
add_by_blending(Gathering *gathering, const DsEvent *event, GError **error)
{
  g_autoptr(DsValue) state =
      event->omitted ? NULL : ds_capture_read_state(gathering->capture, event->number, error);
  const DsOutput *output = ds_event_get_main_output(event);
  DsValue *target = output ? ds_draw_find_target(state, output->name) : NULL;
  g_autofree char *title = NULL, *detail = NULL;

  if (!state && !event->omitted)
    return FALSE;
  if (ds_value_get_boolean(target, "blend", FALSE)) {
    g_autofree char *alpha = describe_equation(target, "alpha");
    title = describe_equation(target, "rgb");
    detail = g_strdup_printf(_("Alpha: %s"), alpha);
  } else {
    title = g_strdup(state ? _("No blending") : _("Not recorded"));
  }
  add_to_row(gathering, g_strconcat(title, "\n", detail, NULL), event->number, title, detail);
  return TRUE;
}

static gboolean
gather(Gathering *gathering, DsCostGrouping grouping, const DsEvent *event, GError **error)
{
  const DsOutput *output = ds_event_get_main_output(event);
  const DsPass *pass = event->pass;
  gboolean has_program = event->kind == DS_EVENT_DRAW || event->kind == DS_EVENT_DISPATCH;

  if (grouping == DS_COSTS_BY_EVENT) {
    add_as_event(gathering, event);
  } else if (grouping == DS_COSTS_BY_PASS) {
    add_to_row(gathering, g_strdup_printf("%u", pass->number), event->number, pass->name,
               pass->description)
        ->number = pass->number;
  } else if (grouping == DS_COSTS_BY_PROGRAM && has_program) {
    add_to_resource(gathering, event->number, event->program,
                    event->omitted ? _("Not recorded") : _("Fixed function"));
  } else if (grouping == DS_COSTS_BY_TEXTURE && has_program) {
    for (guint i = 0; i < MAX(event->n_inputs, 1); i++)
      add_to_resource(gathering, event->number, event->n_inputs ? event->inputs[i].resource : 0,
                      _("No texture recorded"));
  } else if (grouping == DS_COSTS_BY_TARGET && event->kind == DS_EVENT_DRAW) {
    add_to_resource(gathering, event->number, output ? output->resource : 0, _("No target"));
  } else if (grouping == DS_COSTS_BY_BLEND && event->kind == DS_EVENT_DRAW) {
    return add_by_blending(gathering, event, error);
  }
  return TRUE;
}

static void
accumulate(double *sum, double value)
{
  if (!isnan(value))
    *sum = isnan(*sum) ? value : *sum + value;
}

/* Percentages do not add up, so each event weighs in with its cost. */
static double
combine_counter(DsProfile *profile, const DsCostRow *row, const DsDrawCounter *counter)
{
  gboolean is_ratio = g_str_equal(counter->unit, "%") && row->events->len > 1;
  double sum = NAN, weights = 0;

  for (guint i = 0; i < row->events->len; i++) {
    guint event = g_array_index(row->events, guint, i);
    double weight = is_ratio ? ds_profile_get_event_cost(profile, event).value : 1;
    accumulate(&sum, counter->values[event] * weight);
    weights += isnan(counter->values[event] * weight) ? 0 : weight;
  }
  return is_ratio ? sum / weights : sum;
}

static void
total_row(DsProfile *profile, DsCostGrouping grouping, DsCostRow *row)
{
  const DsProfileInfo *info = ds_profile_get_info(profile);
  const guint *events = (const guint *)row->events->data;
  double most = -1;

  row->costliest = events[0];
  row->primitives = row->pixels_changed = NAN;
  for (guint i = 0; i < row->events->len; i++) {
    const DsEvent *event = ds_capture_get_event(ds_profile_get_capture(profile), events[i]);
    double cost = ds_profile_get_event_cost(profile, events[i]).value;
    row->draws += event->kind == DS_EVENT_DRAW;
    accumulate(&row->primitives, event->primitives < 0 ? NAN : (double)event->primitives);
    accumulate(&row->pixels_changed,
               event->pixels_changed < 0 ? NAN : (double)event->pixels_changed);
    if (cost > most) {
      most = cost;
      row->costliest = events[i];
    }
  }
  row->cost = grouping == DS_COSTS_BY_PASS ? ds_profile_get_pass_cost(profile, row->number)
              : grouping == DS_COSTS_BY_EVENT
                  ? ds_profile_get_event_cost(profile, row->number)
                  : ds_profile_sum_events(profile, events, row->events->len);
  row->share =
      row->cost.value / (grouping == DS_COSTS_BY_PASS ? info->passes : info->draws).total_ms;
  row->counters = g_new(double, ds_profile_get_n_counters(profile));
  for (guint i = 0; i < ds_profile_get_n_counters(profile); i++)
    row->counters[i] = combine_counter(profile, row, ds_profile_get_counter(profile, i));
}

GPtrArray *
ds_cost_rows_new(DsProfile *profile, DsCostGrouping grouping, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(row_free);
  g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Gathering gathering = {ds_profile_get_capture(profile), rows, by_key};

  for (guint number = 1; number <= ds_capture_get_n_events(gathering.capture); number++) {
    const DsEvent *event = ds_capture_get_event(gathering.capture, number);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        (ds_profile_counts_event(event) && !gather(&gathering, grouping, event, error)))
      return NULL;
  }
  for (guint i = 0; i < rows->len; i++)
    total_row(profile, grouping, rows->pdata[i]);
  ds_cost_rows_sort(rows, DS_COST_MS, TRUE);
  return g_steal_pointer(&rows);
}

double
ds_cost_row_get_number(const DsCostRow *row, guint column)
{
  const double numbers[DS_COST_FIRST_COUNTER] = {
      [DS_COST_ORDER] = g_array_index(row->events, guint, 0),
      [DS_COST_MS] = row->cost.value,
      [DS_COST_SPREAD] = row->cost.count > 1 ? (row->cost.high - row->cost.low) / 2 : NAN,
      [DS_COST_DRAWS] = row->draws,
      [DS_COST_PRIMITIVES] = row->primitives,
      [DS_COST_PIXELS_CHANGED] = row->pixels_changed,
  };
  return column < DS_COST_FIRST_COUNTER ? numbers[column]
                                        : row->counters[column - DS_COST_FIRST_COUNTER];
}

static int
compare_events(const void *a, const void *b)
{
  return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

gboolean
ds_cost_row_has_event(const DsCostRow *row, guint event)
{
  return bsearch(&event, row->events->data, row->events->len, sizeof event, compare_events) != NULL;
}

typedef struct {
  guint column;
  int direction;
} Order;

static int
compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
  const DsCostRow *first = *(DsCostRow *const *)a, *second = *(DsCostRow *const *)b;
  const Order *order = data;
  double x = ds_cost_row_get_number(first, order->column);
  double y = ds_cost_row_get_number(second, order->column);
  int result = order->column == DS_COST_TITLE    ? g_utf8_collate(first->title, second->title)
               : order->column == DS_COST_DETAIL ? g_utf8_collate(first->detail, second->detail)
                                                 : (x > y) - (x < y);

  if (!isnan(x) != !isnan(y))
    return isnan(x) ? 1 : -1;
  return result ? result * order->direction
                : compare_events(first->events->data, second->events->data);
}

void
ds_cost_rows_sort(GPtrArray *rows, guint column, gboolean descending)
{
  g_ptr_array_sort_with_data(rows, compare_rows, &(Order){column, descending ? -1 : 1});
}
