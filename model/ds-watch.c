#include "config.h"

#include "model/ds-watch.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-error.h"
#include "model/ds-value.h"

gboolean
ds_trigger_parse(DsTrigger *self, const char *text, GError **error)
{
  gsize length = strcspn(text, "<>");
  g_autofree char *id = g_strstrip(g_strndup(text, length));
  g_autofree char *number = g_strstrip(g_strdup(text + length + (text[length] != '\0')));
  char *end = NULL;
  double threshold = g_ascii_strtod(number, &end);

  if (!*id || !*number || *end || !isfinite(threshold)) {
    g_set_error(
        error, DS_ERROR, DS_ERROR_INVALID,
        _("A trigger is a counter, > or <, and a number, such as “frame_time>50”; not “%s”"), text);
    return FALSE;
  }
  *self = (DsTrigger){
      .counter = g_intern_string(id), .below = text[length] == '<', .threshold = threshold};
  return TRUE;
}

char *
ds_trigger_to_string(const DsTrigger *self)
{
  g_autofree char *number = ds_number_to_string(self->threshold, DS_SCALAR_F64);

  return g_strdup_printf("%s %c %s", self->counter, self->below ? '<' : '>', number);
}

static void
merge_ids(GStrv *ids, GStrv change)
{
  GStrv old = *ids;

  if (change != NULL) {
    *ids = g_strdupv(change);
    g_strfreev(old);
  }
}

void
ds_watch_merge(DsWatch *self, const DsWatch *change)
{
  merge_ids(&self->counters, change->counters);
  merge_ids(&self->hud_counters, change->hud_counters);
  if (change->hud != DS_SWITCH_KEEP)
    self->hud = change->hud;
  if (change->triggers != NULL) {
    g_autoptr(GArray) old = self->triggers;

    self->triggers = g_array_copy(change->triggers);
  }
}

void
ds_watch_clear(DsWatch *self)
{
  g_strfreev(self->counters);
  g_strfreev(self->hud_counters);
  g_clear_pointer(&self->triggers, g_array_unref);
  *self = (DsWatch){0};
}
