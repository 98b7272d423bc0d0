#include "model/edits/ds-shader-drafts.h"

struct _DsShaderDrafts {
  GHashTable *texts; /* by run, program, stage and piece */
  DsCapture *capture;
  guint event;
  DsValue *state;
};

DsShaderDrafts *
ds_shader_drafts_new(void)
{
  DsShaderDrafts *self = g_new0(DsShaderDrafts, 1);

  self->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
ds_shader_drafts_free(DsShaderDrafts *self)
{
  ds_shader_drafts_visit(self, NULL, 0, NULL);
  g_hash_table_unref(self->texts);
  g_free(self);
}

static DsValue *
get_shader(DsShaderDrafts *self, guint shader)
{
  return ds_value_get_child(ds_value_lookup(self->state, "shaders"), shader);
}

static const char *
get_field(DsShaderDrafts *self, guint shader, const char *name)
{
  const char *text = ds_value_get_string(get_shader(self, shader), name);
  return text ? text : "";
}

static guint
get_piece(DsShaderDrafts *self, guint shader)
{
  guint piece = 0;

  for (guint i = 0; i < shader; i++)
    piece += g_str_equal(get_field(self, i, "stage"), get_field(self, shader, "stage")) ? 1 : 0;
  return piece;
}

static char *
make_key(DsShaderDrafts *self, guint shader)
{
  return g_strdup_printf("%u %" G_GINT64_FORMAT " %s %u",
                         self->capture ? ds_capture_get_info(self->capture)->run : 0,
                         ds_value_get_int(get_shader(self, shader), "program", 0),
                         get_field(self, shader, "stage"), get_piece(self, shader));
}

void
ds_shader_drafts_visit(DsShaderDrafts *self, DsCapture *capture, guint event, DsValue *state)
{
  if (state)
    ds_value_ref(state);
  g_clear_pointer(&self->state, ds_value_unref);
  self->state = state;
  self->event = event;
  g_set_object(&self->capture, capture);
  for (guint i = 0; g_hash_table_size(self->texts) > 0 && get_shader(self, i); i++)
    ds_shader_drafts_set_text(self, i, ds_shader_drafts_get_text(self, i));
}

const char *
ds_shader_drafts_get_text(DsShaderDrafts *self, guint shader)
{
  g_autofree char *key = make_key(self, shader);
  const char *draft = g_hash_table_lookup(self->texts, key);

  return draft ? draft : get_field(self, shader, "source");
}

void
ds_shader_drafts_set_text(DsShaderDrafts *self, guint shader, const char *text)
{
  g_autofree char *key = make_key(self, shader);

  if (g_str_equal(text, get_field(self, shader, "source")))
    g_hash_table_remove(self->texts, key);
  else
    g_hash_table_replace(self->texts, g_steal_pointer(&key), g_strdup(text));
}

gboolean
ds_shader_drafts_is_changed(DsShaderDrafts *self, guint shader)
{
  g_autofree char *key = make_key(self, shader);

  return g_hash_table_contains(self->texts, key);
}

int
ds_shader_drafts_find_shader(DsShaderDrafts *self, const DsEdit *edit)
{
  for (guint i = 0; edit->kind == DS_EDIT_SHADER && get_shader(self, i); i++)
    if ((guint64)ds_value_get_int(get_shader(self, i), "program", 0) == edit->program &&
        g_str_equal(get_field(self, i, "stage"), edit->name) && get_piece(self, i) == edit->piece)
      return (int)i;
  return -1;
}

GPtrArray *
ds_shader_drafts_list(DsShaderDrafts *self, DsCapture *capture, guint event)
{
  GPtrArray *edits = ds_edit_array_new();

  for (guint i = 0; capture == self->capture && event == self->event && get_shader(self, i); i++) {
    if (!ds_shader_drafts_is_changed(self, i))
      continue;
    DsEdit *edit = ds_edit_new(DS_EDIT_SHADER, ds_capture_get_info(capture)->frame, event,
                               get_field(self, i, "stage"), ds_shader_drafts_get_text(self, i));
    edit->piece = get_piece(self, i);
    g_ptr_array_add(edits, edit);
  }
  return edits;
}

void
ds_shader_drafts_discard(DsShaderDrafts *self)
{
  for (guint i = 0; get_shader(self, i); i++)
    ds_shader_drafts_set_text(self, i, get_field(self, i, "source"));
}
