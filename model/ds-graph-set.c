#include "config.h"

#include "model/ds-graph-set.h"

#include <glib/gi18n-lib.h>

#define HEADING "Graphs"

/* Each can be read on a light and on a dark background. */
static const guint32 palette[DS_MAX_GRAPH_LINES] = {0x3584e4, 0xff7800, 0x2ec27e, 0xc061cb,
                                                    0xe5a50a, 0xed333b, 0x2aa8b8, 0xb5835a};

/* clang-format off */
static const struct {
  const char *title;
  const char *lines[4][2];
} defaults[] = {
  {N_("Timing"), {{"frame_time", N_("Frame")}, {"cpu_time", N_("CPU")}, {"wait_time", N_("Waiting")}, {"gpu_time", N_("GPU")}}},
  {N_("Draws"), {{"draw_calls", N_("Draw calls")}, {"texture_switches", N_("Texture switches")}, {"program_switches", N_("Program switches")}}},
  {N_("Memory"), {{"texture_memory", N_("Textures")}, {"buffer_memory", N_("Buffers")}, {"renderbuffer_memory", N_("Renderbuffers")}}},
};
/* clang-format on */

void
ds_graph_set_init_default(DsGraphSet *self)
{
  self->n_graphs = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(defaults); i++) {
    DsGraphSpec *graph = ds_graph_set_add(self, _(defaults[i].title));

    for (gsize j = 0; j < G_N_ELEMENTS(defaults[i].lines) && defaults[i].lines[j][0]; j++)
      ds_graph_spec_add(graph, defaults[i].lines[j][0], _(defaults[i].lines[j][1]));
  }
}

DsGraphSpec *
ds_graph_set_add(DsGraphSet *self, const char *title)
{
  if (self->n_graphs == DS_MAX_GRAPHS)
    return NULL;
  self->graphs[self->n_graphs] = (DsGraphSpec){.title = g_intern_string(title ? title : "")};
  return &self->graphs[self->n_graphs++];
}

void
ds_graph_set_remove(DsGraphSet *self, guint graph)
{
  for (self->n_graphs--; graph < self->n_graphs; graph++)
    self->graphs[graph] = self->graphs[graph + 1];
}

void
ds_graph_set_swap(DsGraphSet *self, guint a, guint b)
{
  DsGraphSpec graph = self->graphs[a];

  self->graphs[a] = self->graphs[b];
  self->graphs[b] = graph;
}

int
ds_graph_spec_find(const DsGraphSpec *self, const char *counter)
{
  for (guint i = 0; i < self->n_lines; i++)
    if (g_str_equal(self->lines[i].counter, counter))
      return (int)i;
  return -1;
}

static gboolean
uses_color(const DsGraphSpec *self, guint32 color)
{
  for (guint i = 0; i < self->n_lines; i++)
    if (self->lines[i].color == color)
      return TRUE;
  return FALSE;
}

gboolean
ds_graph_spec_add(DsGraphSpec *self, const char *counter, const char *label)
{
  guint color = 0;

  if (self->n_lines == DS_MAX_GRAPH_LINES)
    return FALSE;
  while (color + 1 < DS_MAX_GRAPH_LINES && uses_color(self, palette[color]))
    color++;
  self->lines[self->n_lines++] =
      (DsGraphLine){g_intern_string(counter), g_intern_string(label ? label : ""), palette[color]};
  return TRUE;
}

void
ds_graph_spec_remove(DsGraphSpec *self, guint line)
{
  for (self->n_lines--; line < self->n_lines; line++)
    self->lines[line] = self->lines[line + 1];
}

GStrv
ds_graph_set_list_counters(const DsGraphSet *self)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GStrvBuilder) ids = g_strv_builder_new();

  for (guint i = 0; i < self->n_graphs; i++)
    for (guint j = 0; j < self->graphs[i].n_lines; j++)
      if (g_hash_table_add(seen, (gpointer)self->graphs[i].lines[j].counter))
        g_strv_builder_add(ids, self->graphs[i].lines[j].counter);
  return g_strv_builder_end(ids);
}

char *
ds_graph_set_to_string(const DsGraphSet *self)
{
  g_autoptr(GKeyFile) file = g_key_file_new();

  g_key_file_set_integer(file, HEADING, "count", (int)self->n_graphs);
  for (guint i = 0; i < self->n_graphs; i++) {
    const DsGraphSpec *graph = &self->graphs[i];
    g_autofree char *group = g_strdup_printf("Graph %u", i + 1);

    g_key_file_set_string(file, group, "title", graph->title);
    g_key_file_set_integer(file, group, "height", graph->height);
    g_key_file_set_boolean(file, group, "percent", graph->percent);
    for (guint j = 0; j < graph->n_lines; j++) {
      g_autofree char *key = g_strdup_printf("line%u", j + 1);
      g_autofree char *color = g_strdup_printf("%06x", graph->lines[j].color);
      const char *fields[] = {graph->lines[j].counter, graph->lines[j].label, color};

      g_key_file_set_string_list(file, group, key, fields, G_N_ELEMENTS(fields));
    }
  }
  return g_key_file_to_data(file, NULL, NULL);
}

static void
parse_graph(DsGraphSpec *graph, GKeyFile *file, const char *group)
{
  int height = g_key_file_get_integer(file, group, "height", NULL);

  graph->height = height > 0 ? CLAMP(height, DS_MIN_GRAPH_HEIGHT, DS_MAX_GRAPH_HEIGHT) : 0;
  graph->percent = g_key_file_get_boolean(file, group, "percent", NULL);
  for (guint i = 0; i < DS_MAX_GRAPH_LINES; i++) {
    g_autofree char *key = g_strdup_printf("line%u", i + 1);
    gsize count = 0;
    g_auto(GStrv) fields = g_key_file_get_string_list(file, group, key, &count, NULL);

    if (fields != NULL && count >= 3 && ds_graph_spec_add(graph, fields[0], fields[1]))
      graph->lines[graph->n_lines - 1].color = g_ascii_strtoull(fields[2], NULL, 16) & 0xffffff;
  }
}

gboolean
ds_graph_set_parse(DsGraphSet *self, const char *text)
{
  g_autoptr(GKeyFile) file = g_key_file_new();
  int count;

  if (text == NULL || !g_key_file_load_from_data(file, text, strlen(text), 0, NULL) ||
      !g_key_file_has_group(file, HEADING))
    return FALSE;
  count = g_key_file_get_integer(file, HEADING, "count", NULL);
  self->n_graphs = 0;
  for (int i = 0; i < MIN(count, DS_MAX_GRAPHS); i++) {
    g_autofree char *group = g_strdup_printf("Graph %d", i + 1);
    g_autofree char *title = g_key_file_get_string(file, group, "title", NULL);

    parse_graph(ds_graph_set_add(self, title), file, group);
  }
  return TRUE;
}
