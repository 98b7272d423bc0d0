#include "config.h"

#include "model/ds-catalogue.h"

#include <glib/gi18n-lib.h>

#include "model/codec/ds-counter-table.h"

/* clang-format off */
static const char *const words[][2] = {
  {"approximate", N_("approximate")}, {"derived", N_("derived")}, {"measured", N_("measured")},
  {"batches", N_("Batch Sizes")}, {"creation", N_("Resources Created")},
  {"hardware", N_("Hardware")}, {"memory", N_("Memory")}, {"perfkit", N_("PerfKit")},
  {"pipeline", N_("Pipeline Statistics")}, {"program", N_("The Program’s Own")},
  {"time", N_("Time")}, {"work", N_("Work")},
};
/* clang-format on */

static const char *
translate(const char *word)
{
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
    if (g_str_equal(words[i][0], word))
      return _(words[i][1]);
  return word;
}

const char *
ds_catalogue_get_category_title(const char *category)
{
  return translate(category);
}

guint
ds_catalogue_get_length(const DsRunInfo *run)
{
  return run != NULL ? ds_value_get_n_children(run->counters) : DS_N_TABLE_COUNTERS;
}

static const char *
get_text(DsValue *entry, const char *field, const char *fallback)
{
  const char *text = ds_value_get_string(entry, field);

  return text != NULL && *text ? text : fallback;
}

DsCounterInfo
ds_catalogue_get(const DsRunInfo *run, guint position)
{
  if (run == NULL) {
    const DsCounterRow *row = &ds_counter_table[position];

    return (DsCounterInfo){
        position,      row->id,     _(row->name),        row->unit,
        row->category, row->source, _(row->description), ds_figure_names[row->figure],
        NULL,          row->costly};
  }

  DsValue *entry = ds_value_get_child(run->counters, position);
  const char *id = get_text(entry, "id", "");
  const char *category = get_text(entry, "category", "program");
  const char *name = get_text(entry, "name", id);
  const char *description = get_text(entry, "description", "");

  /* The agent writes English. What a program calls its own counters is left as it is. */
  return (DsCounterInfo){
      .position = position,
      .id = id,
      .name = *name && !g_str_equal(category, "program") ? _(name) : name,
      .unit = get_text(entry, "unit", ""),
      .category = category,
      .source = get_text(entry, "source", ""),
      .description = *description ? _(description) : "",
      .figure = get_text(entry, "figure", "measured"),
      .unavailable = ds_value_get_string(entry, "unavailable"),
      .costly = ds_value_get_boolean(entry, "costly", FALSE),
  };
}

gboolean
ds_catalogue_find(const DsRunInfo *run, const char *id, DsCounterInfo *counter)
{
  int position = run != NULL ? ds_run_info_find_counter(run, id) : ds_counter_table_find(id);

  if (position >= 0)
    *counter = ds_catalogue_get(run, (guint)position);
  return position >= 0;
}

char *
ds_counter_info_dup_status(const DsCounterInfo *self)
{
  if (self->unavailable != NULL)
    return g_strdup(_("unavailable"));
  return g_strdup_printf(self->costly ? _("%s, costly") : "%s", translate(self->figure));
}

gboolean
ds_counter_info_matches(const DsCounterInfo *self, const char *search)
{
  g_autofree char *status = ds_counter_info_dup_status(self);
  g_autofree char *all = g_strjoin(" ", self->id, self->name, self->unit, self->category,
                                   self->source, self->description, status, NULL);
  g_autofree char *text = g_utf8_casefold(all, -1);
  g_autofree char *folded = g_utf8_casefold(search != NULL ? search : "", -1);
  g_auto(GStrv) wanted = g_strsplit(folded, " ", -1);

  for (guint i = 0; wanted[i] != NULL; i++)
    if (strstr(text, wanted[i]) == NULL)
      return FALSE;
  return TRUE;
}
