#include "config.h"

#include "model/edits/ds-edit.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "model/ds-pipeline.h"
#include "model/ds-report.h"

DsEdit *
ds_edit_new(DsEditKind kind, guint64 frame, guint event, const char *name, const char *text)
{
  DsEdit *self = g_new(DsEdit, 1);

  *self = (DsEdit){.kind = kind,
                   .frame = frame,
                   .event = event,
                   .whole_program = kind == DS_EDIT_SHADER,
                   .name = g_strdup(name ? name : ""),
                   .text = g_strdup(text ? text : "")};
  return self;
}

DsEdit *
ds_edit_new_from_value(DsValue *value)
{
  const char *problem = ds_value_get_string(value, "problem");
  DsValue *numbers = ds_value_lookup(value, "value");
  DsEditKind kind = DS_EDIT_SHADER;

  while (kind < DS_N_EDIT_KINDS && !ds_value_has_string(value, "kind", ds_edit_kind_names[kind]))
    kind++;
  if (kind == DS_N_EDIT_KINDS)
    return NULL;

  DsEdit *self =
      ds_edit_new(kind, (guint64)ds_value_get_int(value, "frame", 0),
                  (guint)ds_value_get_int(value, "event", 0), ds_value_get_string(value, "name"),
                  ds_value_get_string(value, "value"));
  self->id = (guint)ds_value_get_int(value, "id", 0);
  self->whole_program = ds_value_has_string(value, "scope", "program");
  self->piece = (guint)ds_value_get_int(value, "piece", 0);
  self->program = (guint64)ds_value_get_int(value, "program", 0);
  self->program_name = ds_value_get_int(value, "program_name", 0);
  self->unset_uniforms = g_strdup(ds_value_get_string(value, "unset_uniforms"));
  self->problem = problem && *problem ? g_strdup(_(problem)) : NULL;
  self->n_numbers = MIN(ds_value_get_n_numbers(numbers), G_N_ELEMENTS(self->numbers));
  for (guint i = 0; i < self->n_numbers; i++)
    self->numbers[i] = ds_value_get_number(numbers, i);
  return self;
}

void
ds_edit_free(DsEdit *self)
{
  g_free(self->name);
  g_free(self->text);
  g_free(self->unset_uniforms);
  g_free(self->problem);
  g_free(self);
}

GPtrArray *
ds_edit_array_new(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)ds_edit_free);
}

gboolean
ds_edit_set_numbers(DsEdit *self, const char *text, GError **error)
{
  g_auto(GStrv) words = g_strsplit_set(text, ", \t\n()", -1);

  self->n_numbers = 0;
  for (GStrv word = words; *word; word++) {
    gboolean truth = g_str_equal(*word, "true") || g_str_equal(*word, "false");
    char *end = "";

    if (!**word)
      continue;
    double number = truth ? (double)(**word == 't') : g_ascii_strtod(*word, &end);
    if (*end) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("“%s” is not a number"), *word);
      return FALSE;
    }
    if (self->n_numbers < G_N_ELEMENTS(self->numbers))
      self->numbers[self->n_numbers] = number;
    self->n_numbers++;
  }
  if (self->n_numbers > 0 && self->n_numbers <= G_N_ELEMENTS(self->numbers))
    return TRUE;
  self->n_numbers = 0;
  g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID,
                      _("A constant takes from 1 to 16 numbers"));
  return FALSE;
}

gboolean
ds_edit_check_setting(const DsEdit *self, GError **error)
{
  DsSetting setting = ds_setting_find(self->name);
  g_autoptr(GString) known = g_string_new(NULL);

  if (ds_setting_find_choice(setting, self->text))
    return TRUE;
  if (setting == DS_N_SETTINGS) {
    for (gsize i = 0; i < DS_N_SETTINGS; i++)
      g_string_append_printf(known, "%s%s", i ? ", " : "", ds_setting_table[i].name);
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("“%s” cannot be overridden; these can: %s"),
                self->name, known->str);
    return FALSE;
  }
  for (const DsSettingChoice *choice = ds_setting_table[setting].choices; choice->name; choice++)
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", choice->name);
  g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("%s cannot be “%s”; it takes one of: %s"),
              self->name, self->text, known->str);
  return FALSE;
}

char *
ds_edit_describe(const DsEdit *self)
{
  DsStage stage = ds_stage_from_id(self->name);
  const char *title = stage < DS_N_STAGES ? ds_stage_get_title(stage) : self->name;

  if (self->kind == DS_EDIT_HIDE)
    return g_strdup(self->whole_program ? _("Draws hidden") : _("Draw hidden"));
  if (self->kind == DS_EDIT_SHADER)
    return self->piece ? g_strdup_printf(_("%s shader %u edited"), title, self->piece + 1)
                       : g_strdup_printf(_("%s shader edited"), title);

  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s = %s", self->name, self->text);
  for (guint i = 0; i < self->n_numbers; i++)
    ds_number_append(g_string_append(text, i ? ", " : ""), self->numbers[i], DS_SCALAR_F64);
  return g_string_free(text, FALSE);
}

char *
ds_edit_describe_scope(const DsEdit *self, DsCapture *capture)
{
  if (!self->whole_program)
    return g_strdup_printf(_("Event %u of frame %llu"), self->event,
                           (unsigned long long)self->frame);
  if (!self->program)
    return g_strdup(_("Every fixed-function draw"));
  const DsResource *program = capture ? ds_capture_lookup_resource(capture, self->program) : NULL;
  if (program && program->label)
    return g_strdup_printf(_("Every use of “%s”"), program->label);
  return g_strdup_printf(_("Every use of program %lld"), (long long)self->program_name);
}

char *
ds_edit_describe_caveat(const DsEdit *self)
{
  if (self->problem)
    return g_strdup_printf(_("The original shader is running. %s"), self->problem);
  if (!self->unset_uniforms)
    return NULL;

  g_auto(GStrv) names = g_strsplit(self->unset_uniforms, " ", -1);
  g_autofree char *list = g_strjoinv(", ", names);
  return g_strdup_printf(_("Never set by the program: %s"), list);
}

static void
write_edit(DsBuffer *out, const DsEdit *edit)
{
  size_t group = ds_tree_group(out, NULL);

  ds_tree_string(out, "kind", ds_edit_kind_names[edit->kind]);
  ds_tree_int(out, "frame", (gint64)edit->frame);
  ds_tree_int(out, "event", edit->event);
  ds_tree_string(out, "scope", edit->whole_program ? "program" : "draw");
  ds_tree_string(out, "name", edit->name);
  ds_tree_int(out, "piece", edit->piece);
  if (edit->kind == DS_EDIT_CONSTANT)
    ds_tree_array(out, "value", DS_SCALAR_F64, edit->numbers, edit->n_numbers);
  else
    ds_tree_string(out, edit->kind == DS_EDIT_SHADER ? "source" : "value", edit->text);
  ds_tree_end(out, group);
}

GBytes *
ds_edit_request_encode(const DsEditRequest *request)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, DS_EDIT_TOPIC);

  ds_tree_int(&out, "request", request->number);
  ds_tree_int(&out, "pid", request->pid);
  ds_tree_int(&out, "start", (gint64)request->start);
  ds_tree_int(&out, "revert", request->revert);
  if (request->level)
    ds_tree_string(&out, "capture", request->level);
  size_t list = ds_tree_list(&out, "edits");
  for (guint i = 0; request->edits && i < request->edits->len; i++)
    write_edit(&out, request->edits->pdata[i]);
  ds_tree_end(&out, list);
  return ds_topic_end(&out, mark);
}
