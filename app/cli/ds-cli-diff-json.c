/* The result of `drawscope-cli diff` as JSON. */
#include "app/cli/ds-cli-diff.h"

static const char *const side_names[2] = {"a", "b"};

static void
add_operand(JsonBuilder *json, const char *name, const DsOperand *operand)
{
  if (operand->image.resource) {
    g_autofree char *contents = g_strdup_printf("%016" G_GINT64_MODIFIER "x", operand->digest);
    ds_json_begin_object(json, name);
    ds_json_int(json, "resource", (gint64)operand->image.resource);
    ds_json_string(json, "description", operand->text);
    ds_json_string(json, "contents", operand->digest ? contents : NULL);
    json_builder_end_object(json);
  } else if (!operand->numbers) {
    ds_json_string(json, name, operand->text);
  } else if (operand->array) {
    ds_json_numbers(json, name, operand->numbers, operand->n_numbers);
  } else if (operand->boolean) {
    ds_json_boolean(json, name, operand->numbers[0] != 0);
  } else {
    ds_json_double(json, name, operand->numbers[0]);
  }
}

static void
add_difference(JsonBuilder *json, const DsDifference *difference)
{
  ds_json_string(json, "path", difference->path);
  ds_json_string(json, "kind", ds_difference_kind_get_id(difference->kind));
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    add_operand(json, side_names[side], &difference->sides[side]);
  if (difference->detail)
    ds_json_string(json, "detail", difference->detail);
}

static void
add_events(JsonBuilder *json, const DsComparisonRow *row)
{
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    ds_json_count(json, side_names[side],
                  row && row->events[side] ? (gint64)row->events[side] : DS_UNKNOWN);
}

static void
add_differences(JsonBuilder *json, const DsComparisonRow *row)
{
  ds_json_begin_array(json, "differences");
  for (guint i = 0; row && i < row->n_differences; i++) {
    ds_json_begin_object(json, NULL);
    add_difference(json, row->differences[i]);
    ds_json_boolean(json, "common", row->differences[i]->common);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

typedef enum {
  LIST_ADDED,
  LIST_REMOVED,
  LIST_CHANGED,
  LIST_CHANGED_TRANSFERS,
  LIST_MOVED,
  N_LISTS
} List;

static gboolean
belongs_in(List list, DsComparison *comparison, const DsComparisonRow *row)
{
  const DsEventKind kind = ds_comparison_get_any_event(comparison, row)->kind;
  const gboolean renders =
      kind == DS_EVENT_DRAW || kind == DS_EVENT_CLEAR || kind == DS_EVENT_DISPATCH;

  switch (list) {
  case LIST_ADDED:
    return row->match == DS_MATCH_ADDED;
  case LIST_REMOVED:
    return row->match == DS_MATCH_REMOVED;
  case LIST_MOVED:
    return row->match == DS_MATCH_MOVED && row->stands[DS_SIDE_A];
  default:
    return row->n_differences > 0 && row->stands[DS_SIDE_A] && renders == (list == LIST_CHANGED);
  }
}

static void
add_lists(JsonBuilder *json, DsComparison *comparison)
{
  static const char *const names[N_LISTS] = {"added", "removed", "changed", "changed_transfers",
                                             "moved"};

  for (List list = 0; list < N_LISTS; list++) {
    ds_json_begin_array(json, names[list]);
    for (guint i = 0; i < ds_comparison_get_n_rows(comparison); i++) {
      const DsComparisonRow *row = ds_comparison_get_row(comparison, i);

      if (!belongs_in(list, comparison, row))
        continue;
      if (list == LIST_ADDED || list == LIST_REMOVED) {
        ds_json_int(json, NULL, row->events[DS_SIDE_A] + row->events[DS_SIDE_B]);
        continue;
      }
      ds_json_begin_object(json, NULL);
      add_events(json, row);
      if (list != LIST_MOVED)
        add_differences(json, row);
      json_builder_end_object(json);
    }
    json_builder_end_array(json);
  }

  ds_json_int(json, "same", ds_comparison_get_counts(comparison)->events[DS_MATCH_SAME]);
  ds_json_int(json, "incomplete", ds_comparison_get_counts(comparison)->incomplete);
  ds_json_begin_array(json, "common");
  for (guint i = 0; i < ds_comparison_get_n_common(comparison); i++) {
    const DsCommonDifference *common = ds_comparison_get_common(comparison, i);
    ds_json_begin_object(json, NULL);
    add_difference(json, common->example);
    ds_json_int(json, "draws", common->n_draws);
    ds_json_boolean(json, "varies", common->varies);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void
add_image(JsonBuilder *json, const DsImageDifference *image)
{
  if (!image) {
    ds_json_null(json, "image");
    return;
  }
  ds_json_begin_object(json, "image");
  ds_json_int(json, "width", image->width);
  ds_json_int(json, "height", image->height);
  ds_json_boolean(json, "resized", image->resized);
  ds_json_int(json, "differing_pixels", (gint64)image->n_differing);
  ds_json_double(json, "largest_difference", image->largest);
  ds_json_double(json, "psnr", image->psnr);
  json_builder_end_object(json);
}

static void
add_first(JsonBuilder *json, const DsFirstDifference *first)
{
  if (!first || first->cause == DS_CAUSE_NONE) {
    ds_json_null(json, "first_difference");
    return;
  }
  ds_json_begin_object(json, "first_difference");
  add_events(json, first->row);
  ds_json_string(json, "cause", ds_cause_get_id(first->cause));
  ds_json_string(json, "message", first->explanation);
  ds_json_string(json, "output", first->output);
  ds_json_count(json, "differing_pixels", first->n_pixels);
  if (first->has_pixel)
    ds_json_numbers(json, "pixel", (double[]){first->x, first->y}, 2);
  add_differences(json, first->row);
  json_builder_end_object(json);
}

static void
add_counters(JsonBuilder *json, const DsDiff *self)
{
  ds_json_begin_array(json, "counters");
  for (guint i = 0; i < self->runs->counters->len; i++) {
    const DsCounterChange *change = &g_array_index(self->runs->counters, DsCounterChange, i);

    ds_json_begin_object(json, NULL);
    ds_json_string(json, "id", change->counter.id);
    ds_json_string(json, "unit", change->counter.unit);
    for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
      ds_json_begin_object(json, side_names[side]);
      ds_json_int(json, "frames", (gint64)change->frames[side]);
      for (DsFigure figure = 0; figure < DS_N_FIGURES; figure++)
        ds_json_figure(json, ds_figure_get_id(figure), change->figures[side][figure]);
      json_builder_end_object(json);
    }
    json_builder_end_object(json);
  }
  json_builder_end_array(json);

  ds_json_begin_array(json, "budgets");
  for (guint i = 0; i < self->budgets->len; i++) {
    const DsBudget *budget = self->budgets->pdata[i];

    ds_json_begin_object(json, NULL);
    ds_json_string(json, "id", budget->id);
    ds_json_string(json, "figure", ds_figure_get_id(budget->figure));
    for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
      ds_json_figure(json, side_names[side], budget->change->figures[side][budget->figure]);
    ds_json_double(json, "limit", budget->limit);
    ds_json_boolean(json, "exceeded", budget->exceeded);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

void
ds_diff_print_json(const DsDiff *self)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_object(json, NULL);
  if (self->comparison) {
    add_lists(json, self->comparison);
    add_image(json, self->image);
    add_first(json, self->first);
  }
  if (self->runs)
    add_counters(json, self);
  ds_json_begin_array(json, "failed");
  for (guint i = 0; i < self->failed->len; i++)
    ds_json_string(json, NULL, self->failed->pdata[i]);
  json_builder_end_array(json);
  ds_json_print(json_builder_end_object(json));
}
