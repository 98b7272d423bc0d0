/* The inputs in which the two events of a pair differ. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/compare/ds-comparison-private.h"

/* The verdict on two facts, which every pair that has them shares. */
typedef struct {
  guint64 key; /* first, as it is the key of a table */
  gboolean differs;
  DsDifference difference;
} Verdict;

typedef struct {
  DsComparison *comparison;
  const DsComparisonRow *row;
  DsGeometry *geometries[2]; /* read on demand */
  GPtrArray *found;
} Pair;

static gpointer
own(DsComparison *self, gpointer memory)
{
  g_ptr_array_add(self->owned, memory);
  return memory;
}

gboolean
ds_numbers_differ(double a, double b, double tolerance, gboolean relative)
{
  if (a == b || (isnan(a) && isnan(b)))
    return FALSE;
  if (!isfinite(a) || !isfinite(b))
    return TRUE;
  return fabs(a - b) > tolerance * (relative ? MAX(1, MAX(fabs(a), fabs(b))) : 1);
}

static gboolean
operands_differ(const DsOperand *a, const DsOperand *b, double tolerance)
{
  if (!a->numbers || !b->numbers)
    return g_strcmp0(a->text, b->text) != 0;
  if (a->scalar < DS_SCALAR_F16 && b->scalar < DS_SCALAR_F16)
    tolerance = 0;
  for (guint i = 0; i < MIN(a->n_numbers, b->n_numbers); i++)
    if (ds_numbers_differ(a->numbers[i], b->numbers[i], tolerance, TRUE))
      return TRUE;
  return a->n_numbers != b->n_numbers;
}

static gboolean
read_geometries(Pair *pair)
{
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    if (!pair->geometries[side])
      pair->geometries[side] = ds_geometry_read(ds_comparison_get_capture(pair->comparison, side),
                                                pair->row->events[side], NULL);
  return pair->geometries[DS_SIDE_A] && pair->geometries[DS_SIDE_B];
}

static int
find_attribute(DsGeometry *geometry, const char *name)
{
  for (guint i = 0; i < ds_geometry_get_n_attributes(geometry); i++)
    if (g_str_equal(ds_geometry_get_attribute(geometry, i)->name, name))
      return (int)i;
  return -1;
}

/* Shows the first value that differs. */
static gboolean
compare_attribute(Pair *pair, const DsFactPath *path, DsDifference *difference)
{
  DsComparison *self = pair->comparison;
  DsFetch fetches[2] = {0};
  DsOperand *sides = difference->sides;
  int attributes[2];

  if (!read_geometries(pair))
    return TRUE;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    attributes[side] = find_attribute(pair->geometries[side], path->parent->name);
    if (attributes[side] < 0)
      return TRUE;
  }
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    const DsAttribute *info = ds_geometry_get_attribute(pair->geometries[side], attributes[side]);
    sides[side] = (DsOperand){.numbers = fetches[side].value,
                              .n_numbers = info->components,
                              .scalar = info->scalar,
                              .array = TRUE};
  }

  gboolean differs = FALSE;
  while (!differs && ds_fetch_next(&fetches[0], pair->geometries[0], (guint)attributes[0]) &&
         ds_fetch_next(&fetches[1], pair->geometries[1], (guint)attributes[1]))
    differs = operands_differ(&sides[DS_SIDE_A], &sides[DS_SIDE_B], self->tolerance.number);

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    sides[side].numbers = own(self, g_memdup2(fetches[side].value, sizeof fetches[side].value));
  difference->detail = own(self, path->form == DS_FORM_INSTANCE_DATA
                                     ? g_strdup_printf(_("First at instance %u"), fetches->instance)
                                     : g_strdup_printf(_("First at vertex %u"), fetches->row));
  return differs;
}

static gboolean
compare_indices(Pair *pair, DsDifference *difference)
{
  if (!read_geometries(pair))
    return TRUE;

  DsGeometry *const *geometries = pair->geometries;
  const gint64 shift =
      ds_geometry_get_row(geometries[1], 0).vertex - ds_geometry_get_row(geometries[0], 0).vertex;
  const guint count =
      MIN(ds_geometry_get_n_rows(geometries[0]), ds_geometry_get_n_rows(geometries[1]));

  for (guint i = 0; i < count; i++) {
    const DsVertexRow rows[2] = {ds_geometry_get_row(geometries[0], i),
                                 ds_geometry_get_row(geometries[1], i)};

    if (rows[0].restart == rows[1].restart &&
        (rows[0].restart || rows[0].vertex + shift == rows[1].vertex))
      continue;
    for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
      const double index = (double)rows[side].index;
      difference->sides[side] =
          (DsOperand){.numbers = own(pair->comparison, g_memdup2(&index, sizeof index)),
                      .n_numbers = 1,
                      .scalar = DS_SCALAR_I64};
    }
    difference->detail = own(pair->comparison, g_strdup_printf(_("First at vertex %u"), i));
    return TRUE;
  }
  return FALSE;
}

char *
ds_capture_describe_image(DsCapture *capture, guint64 serial)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, serial);

  if (resource && *resource->summary)
    return g_strdup_printf("%s, %s", resource->title, resource->summary);
  return g_strdup(ds_capture_get_resource_title(capture, serial));
}

static DsOperand
describe_image(Pair *pair, DsSide side, guint64 serial)
{
  DsCapture *capture = ds_comparison_get_capture(pair->comparison, side);
  DsOperand operand = {
      .text = own(pair->comparison, ds_capture_describe_image(capture, serial)),
      .image = ds_capture_get_resource_image(capture, serial, pair->row->events[side]),
  };

  operand.image.after = FALSE;
  return operand;
}

static gboolean
compare_pixels(Pair *pair, const DsFact *const facts[2], DsDifference *difference)
{
  DsComparison *self = pair->comparison;
  DsOperand *sides = difference->sides;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++)
    sides[side] = facts[side]->images[side] ? describe_image(pair, side, facts[side]->images[side])
                                            : (DsOperand){.text = _("Rendered in this frame")};
  if (!sides[DS_SIDE_A].image.resource || !sides[DS_SIDE_B].image.resource)
    return TRUE;

  /* The facts name the last event that saw these pixels, and the resource that had them then. */
  DsImageRef images[2] = {sides[DS_SIDE_A].image, sides[DS_SIDE_B].image};
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    images[side].event = facts[side]->events[side];
    sides[side].digest = facts[side]->id;
  }
  difference->detail =
      own(self, ds_textures_compare(self->facts->captures, images, self->tolerance.pixel));
  sides[DS_SIDE_A].image = images[DS_SIDE_A];
  sides[DS_SIDE_B].image = images[DS_SIDE_B];
  return difference->detail != NULL;
}

/* Returns whether it is new, and so has yet to be reached. */
static gboolean
find_verdict(DsComparison *self, guint64 key, Verdict **verdict)
{
  *verdict = g_hash_table_lookup(self->differences, &key);
  if (*verdict)
    return FALSE;
  *verdict = g_new0(Verdict, 1);
  (*verdict)->key = key;
  g_hash_table_add(self->differences, *verdict);
  return TRUE;
}

static gboolean
judge(Pair *pair, const DsFactPath *path, const DsFact *const facts[2], DsDifference *difference)
{
  difference->kind = path->kind;
  difference->path = path->text;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    if (facts[side] && path->form == DS_FORM_VALUE)
      difference->sides[side] = facts[side]->value;
    else if (facts[side])
      difference->sides[side].text = _("An array");
  }
  if (!facts[DS_SIDE_A] || !facts[DS_SIDE_B])
    return TRUE;

  switch (path->form) {
  case DS_FORM_INDICES:
    return compare_indices(pair, difference);
  case DS_FORM_VERTEX_DATA:
  case DS_FORM_INSTANCE_DATA:
    return compare_attribute(pair, path, difference);
  case DS_FORM_PIXELS:
    return compare_pixels(pair, facts, difference);
  default:
    return operands_differ(&difference->sides[DS_SIDE_A], &difference->sides[DS_SIDE_B],
                           pair->comparison->tolerance.number);
  }
}

static void
compare_facts(Pair *pair, const DsFactPath *path, const DsFact *a, const DsFact *b)
{
  Verdict *verdict;

  if (find_verdict(pair->comparison, ds_digest_mix(a ? a->id * 3 : 0, b ? b->id : 0), &verdict))
    verdict->differs = judge(pair, path, (const DsFact *[]){a, b}, &verdict->difference);
  if (verdict->differs)
    g_ptr_array_add(pair->found, &verdict->difference);
}

const DsInput *
ds_event_find_same_input(const DsEvent *event, const DsInput *input)
{
  for (guint i = 0; i < event->n_inputs; i++)
    if (g_strcmp0(event->inputs[i].name, input->name) == 0 &&
        (input->name || event->inputs[i].unit == input->unit))
      return &event->inputs[i];
  return NULL;
}

char *
ds_input_dup_path(const DsInput *input, const char *member)
{
  g_autofree char *key = ds_input_dup_key(input->name, input->unit);
  return g_strdup_printf("%s[%s].%s", input->unit < 0 ? "sources" : "textures", key, member);
}

/* What is rendered into a texture is no input of the events that read it, but which one they read
 * is. */
static void
compare_rendered_inputs(Pair *pair, const DsEvent *a, const DsEvent *b)
{
  DsComparison *self = pair->comparison;

  for (guint i = 0; i < a->n_inputs; i++) {
    const DsInput *first = &a->inputs[i], *second = ds_event_find_same_input(b, first);
    Verdict *verdict;

    if (!second || !ds_comparison_find_counterpart(self, DS_SIDE_A, first->resource) ||
        !ds_comparison_find_counterpart(self, DS_SIDE_B, second->resource) ||
        ds_comparison_targets_correspond(self, first->resource, second->resource))
      continue;

    g_autofree char *path = ds_input_dup_path(first, "rendered_by");
    const guint64 key = ds_digest_mix(ds_digest_text(first->resource, path), second->resource);
    if (find_verdict(self, key, &verdict))
      verdict->difference = (DsDifference){
          .kind = DS_DIFFERENCE_TEXTURE,
          .path = g_string_chunk_insert_const(self->facts->texts, path),
          .sides = {describe_image(pair, DS_SIDE_A, first->resource),
                    describe_image(pair, DS_SIDE_B, second->resource)},
          .detail = _("Other events render to it"),
      };
    g_ptr_array_add(pair->found, &verdict->difference);
  }
}

/* Where the counts differ, the data does as a matter of course. */
static gboolean
follows_from_count(const DsFactPath *path, const DsEvent *a, const DsEvent *b)
{
  if (path->form == DS_FORM_INSTANCE_DATA)
    return a->instances != b->instances;
  return (path->form == DS_FORM_VERTEX_DATA || path->form == DS_FORM_INDICES) &&
         a->vertices != b->vertices;
}

void
ds_comparison_find_differences(DsComparison *self, DsComparisonRow *row)
{
  const DsEventFacts *a = &self->facts->events[DS_SIDE_A][row->events[DS_SIDE_A] - 1];
  const DsEventFacts *b = &self->facts->events[DS_SIDE_B][row->events[DS_SIDE_B] - 1];
  Pair pair = {.comparison = self, .row = row, .found = g_ptr_array_new()};

  for (guint i = 0, j = 0; i < a->n_facts || j < b->n_facts;) {
    const int order = i == a->n_facts   ? 1
                      : j == b->n_facts ? -1
                                        : ds_fact_compare(a->facts[i], b->facts[j]);
    const DsFact *first = order <= 0 ? a->facts[i++] : NULL;
    const DsFact *second = order >= 0 ? b->facts[j++] : NULL;
    const DsFactPath *path = (order <= 0 ? first : second)->path;

    if (first == second || path->parent == self->facts->labels || (first && first->missing) ||
        (second && second->missing))
      continue;
    if (order == 0 ? !follows_from_count(path, a->event, b->event)
                   : path->notable && a->has_state && b->has_state)
      compare_facts(&pair, path, first, second);
  }
  compare_rendered_inputs(&pair, a->event, b->event);

  row->incomplete = a->incomplete || b->incomplete;
  row->n_differences = pair.found->len;
  row->differences = own(self, g_ptr_array_free(pair.found, FALSE));
  g_clear_pointer(&pair.geometries[DS_SIDE_A], ds_geometry_unref);
  g_clear_pointer(&pair.geometries[DS_SIDE_B], ds_geometry_unref);
}
