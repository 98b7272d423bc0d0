/* Says why the output of a row differs. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-comparison-private.h"
#include "model/compare/ds-output-difference.h"
#include "model/ds-draw-facts.h"

#define MAX_NAMED 4

const char *
ds_cause_get_id(DsDifferenceCause cause)
{
  static const char *const ids[] = {"none",   "inputs",    "added",      "removed", "moved",
                                    "upload", "inherited", "unrecorded", "device"};
  return ids[cause];
}

static void
free_inherited(gpointer data)
{
  DsDifference *difference = data;

  g_free((char *)difference->path);
  g_free((char *)difference->detail);
  g_free((char *)difference->sides[DS_SIDE_A].text);
  g_free((char *)difference->sides[DS_SIDE_B].text);
  g_free(difference);
}

static gboolean
has_difference(const DsComparisonRow *row, const char *path)
{
  for (guint i = 0; i < row->n_differences; i++)
    if (g_str_equal(row->differences[i]->path, path))
      return TRUE;
  return FALSE;
}

static gboolean
was_rendered(DsCapture *capture, const DsInput *input, guint before)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, input->resource);

  for (guint i = 0; resource && i < resource->n_uses && resource->uses[i].event < before; i++)
    if (resource->uses[i].written &&
        ds_event_renders(ds_capture_get_event(capture, resource->uses[i].event)))
      return TRUE;
  return FALSE;
}

GPtrArray *
ds_comparison_read_inherited(DsComparison *comparison, const DsComparisonRow *row)
{
  GPtrArray *found = g_ptr_array_new_with_free_func(free_inherited);
  DsCapture *const *captures = comparison->facts->captures;
  const DsEvent *a = ds_comparison_get_event(comparison, row, DS_SIDE_A);
  const DsEvent *b = ds_comparison_get_event(comparison, row, DS_SIDE_B);

  for (guint i = 0; a && b && i < a->n_inputs; i++) {
    const DsInput *first = &a->inputs[i], *second = ds_event_find_same_input(b, first);
    g_autofree char *path = ds_input_dup_path(first, "pixels");

    if (!second || has_difference(row, path) ||
        !was_rendered(captures[DS_SIDE_A], first, a->number))
      continue;

    DsImageRef images[2] = {ds_input_get_image(first, a->number),
                            ds_input_get_image(second, b->number)};
    char *detail = ds_textures_compare(captures, images, comparison->tolerance.pixel);
    if (!detail)
      continue;

    DsDifference *difference = g_new(DsDifference, 1);
    *difference = (DsDifference){DS_DIFFERENCE_TEXTURE, g_steal_pointer(&path), .detail = detail};
    for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
      difference->sides[side] = (DsOperand){
          .text = ds_capture_describe_image(captures[side], images[side].resource),
          .image = images[side],
      };
    g_ptr_array_add(found, difference);
  }
  return found;
}

static char *
list_paths(const DsDifference *const *differences, guint count)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < MIN(count, MAX_NAMED); i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "", differences[i]->path);
  if (count > MAX_NAMED)
    g_string_append_printf(text, _(" and %u more"), count - MAX_NAMED);
  return g_string_free(text, FALSE);
}

/* Whether the colour that was there has no part in what a draw leaves. */
static gboolean
replaces_color(DsValue *state, const DsOutput *output)
{
  DsValue *target = ds_draw_find_target(state, output->name);

  return ds_draw_get_blend_effect(target) == DS_BLEND_REPLACES &&
         ds_draw_count_unmasked(target) == 3 &&
         ds_value_get_number(ds_value_lookup(target, "color_mask"), 3) != 0;
}

/* An output that differed at the pixel before the event, in a way that the event can pass on. */
static const char *
find_tainted_output(const DsFirstDifference *self, DsComparison *comparison)
{
  const DsEvent *a = ds_comparison_get_event(comparison, self->row, DS_SIDE_A);
  const DsEvent *b = ds_comparison_get_event(comparison, self->row, DS_SIDE_B);
  g_autoptr(DsValue) state =
      ds_capture_read_state(ds_comparison_get_capture(comparison, DS_SIDE_A), a->number, NULL);

  for (guint i = 0; self->has_pixel && a->kind != DS_EVENT_CLEAR && i < a->n_outputs; i++) {
    const DsOutput *first = &a->outputs[i], *second = ds_event_find_same_output(b, a, i);

    if (!second || (first->aspect == DS_ASPECT_COLOR &&
                    (g_strcmp0(first->name, self->output) != 0 || replaces_color(state, first))))
      continue;

    DsImageRef images[2] = {ds_output_get_image(first, a->number),
                            ds_output_get_image(second, b->number)};
    images[DS_SIDE_A].after = images[DS_SIDE_B].after = FALSE;
    if (ds_pixels_differ(comparison, images, self->x, self->y))
      return first->name;
  }
  return NULL;
}

static void
conclude(DsFirstDifference *self, DsDifferenceCause cause, char *explanation)
{
  self->cause = cause;
  self->explanation = explanation;
}

static void
explain_equal_inputs(DsFirstDifference *self, DsComparison *comparison)
{
  g_autoptr(GPtrArray) inherited = ds_comparison_read_inherited(comparison, self->row);
  g_autofree char *paths = list_paths((gconstpointer)inherited->pdata, inherited->len);
  const char *tainted = find_tainted_output(self, comparison);

  if (inherited->len > 0)
    conclude(self, DS_CAUSE_INHERITED,
             g_strdup_printf(_("Its own inputs are the same, but it reads pixels that already "
                               "differ: %s."),
                             paths));
  else if (tainted)
    conclude(self, DS_CAUSE_INHERITED,
             g_strdup_printf(_("Its own inputs are the same, but %s already differed where it "
                               "draws."),
                             tainted));
  else if (self->row->incomplete)
    conclude(self, DS_CAUSE_UNRECORDED,
             g_strdup(_("None of its recorded inputs differs, but some were not recorded.")));
  else if (comparison->tolerance.number > 0 || comparison->tolerance.pixel > 0)
    conclude(self, DS_CAUSE_DEVICE,
             g_strdup(_("None of its inputs differs beyond the tolerances. That points at the "
                        "driver or the device, or at a smaller difference.")));
  else
    conclude(self, DS_CAUSE_DEVICE,
             g_strdup(_("None of its inputs differs. That points at the driver or the device.")));
}

void
ds_first_difference_explain(DsFirstDifference *self, DsComparison *comparison)
{
  const DsComparisonRow *row = self->row;
  g_autofree char *paths = list_paths(row->differences, row->n_differences);

  if (row->match == DS_MATCH_ADDED)
    conclude(self, DS_CAUSE_ADDED, g_strdup(_("Only B has it.")));
  else if (row->match == DS_MATCH_REMOVED)
    conclude(self, DS_CAUSE_REMOVED, g_strdup(_("Only A has it.")));
  else if (row->n_differences > 0)
    conclude(self, DS_CAUSE_INPUTS,
             g_strdup_printf(ngettext("This input differs: %s.", "These inputs differ: %s.",
                                      row->n_differences),
                             paths));
  else if (row->match == DS_MATCH_MOVED)
    conclude(self, DS_CAUSE_MOVED,
             g_strdup(_("Its inputs are the same, but it comes at another point of the frame.")));
  else if (ds_comparison_get_any_event(comparison, row)->kind == DS_EVENT_UPLOAD ||
           ds_comparison_get_any_event(comparison, row)->kind == DS_EVENT_PIXELS)
    conclude(self, DS_CAUSE_UPLOAD, g_strdup(_("The program gave it other pixels.")));
  else
    explain_equal_inputs(self, comparison);
}
