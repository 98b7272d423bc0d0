/* The window's commands for comparing, and opening a second session to compare with. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-window-private.h"
#include "db/ds-database.h"
#include "model/compare/ds-comparer.h"
#include "views/ds-file-dialog.h"
#include "views/ds-panel.h"

static DsComparer *
get_comparer(DsWindow *self)
{
  return ds_comparer_get(self->selection);
}

static DsComparer *
enter_mode(DsWindow *self)
{
  ds_window_set_mode(self, DS_MODE_COMPARE);
  ds_comparer_wake(get_comparer(self));
  return get_comparer(self);
}

static void
compare_captures(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  DsChoice a = {.session = ds_selection_get_session(self->selection)}, b = a;

  g_variant_get(parameter, "(uu)", &a.capture, &b.capture);
  ds_comparer_choose(get_comparer(self), &a, &b);
  enter_mode(self);
}

static gpointer
open_in_thread(gpointer path, GCancellable *cancellable, GError **error)
{
  return ds_database_open(path, error);
}

static void
on_opened(gpointer owner, gpointer path, gpointer session, const GError *error)
{
  DsWindow *self = owner;
  g_autofree char *name = g_filename_display_basename(path);

  if (!session) {
    ds_window_show_error(self, _("Cannot Open the Session"), error, NULL);
  } else if (self->has_layout) {
    if (g_str_has_suffix(name, ".drawscope"))
      *strrchr(name, '.') = '\0';
    ds_comparer_set_other_session(enter_mode(self), session, name);
  }
}

static void
open_other(gpointer window, const char *path)
{
  if (path)
    ds_worker_submit(DS_WINDOW(window)->other_opener, g_strdup(path));
}

static void
compare_with_file(GSimpleAction *action, GVariant *path, gpointer data)
{
  open_other(data, g_variant_get_bytestring(path));
}

static void
compare_with(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const DsFileQuestion question = {DS_FILE_OPEN, _("Compare With a Session"), NULL,
                                   _("Drawscope Sessions"), "drawscope"};
  ds_file_dialog_ask(data, &question, open_other);
}

static void
swap(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsComparer *comparer = enter_mode(data);

  ds_comparer_choose(comparer, ds_comparer_get_chosen(comparer, DS_SIDE_B),
                     ds_comparer_get_chosen(comparer, DS_SIDE_A));
}

static void
first_difference(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_comparer_go_to_first_difference(enter_mode(data));
  ds_panel_present(data, "compare-differences");
}

static void
pixel_difference(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_comparer_go_to_pixel_difference(enter_mode(data));
  ds_panel_present(data, "compare-differences");
}

static void
step_difference(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const int direction = g_str_has_prefix(g_action_get_name(G_ACTION(action)), "next-") ? 1 : -1;

  if (!ds_comparer_step(enter_mode(data), DS_STRIDE_DIFFERENCE, direction))
    ds_panel_toast(GTK_WIDGET(DS_WINDOW(data)->dock),
                   direction > 0 ? _("No later event differs") : _("No earlier event differs"));
}

gboolean
ds_window_step_comparison(DsWindow *self, const char *action)
{
  DsComparer *comparer = get_comparer(self);

  if (self->mode != DS_MODE_COMPARE || !ds_comparer_get_row(comparer))
    return FALSE;
  if (g_str_has_prefix(action, "first-") || g_str_has_prefix(action, "last-"))
    ds_comparer_set_row(comparer, g_str_has_prefix(action, "last-") ? G_MAXUINT : 0);
  else
    ds_comparer_step(comparer,
                     g_str_has_suffix(action, "-pass")   ? DS_STRIDE_PASS
                     : g_str_has_suffix(action, "-draw") ? DS_STRIDE_DRAW
                                                         : DS_STRIDE_EVENT,
                     g_str_has_prefix(action, "next-") ? 1 : -1);
  return TRUE;
}

/* The frame debugger shows only the window's own session. */
static gboolean
can_inspect(DsWindow *self, DsSide side)
{
  const DsComparisonRow *row = ds_comparer_get_row(get_comparer(self));

  return row && row->events[side] &&
         ds_comparer_get_chosen(get_comparer(self), side)->session ==
             ds_selection_get_session(self->selection);
}

static void
inspect(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  DsComparer *comparer = get_comparer(self);
  const DsSide side = g_str_has_suffix(g_action_get_name(G_ACTION(action)), "-b");
  const guint event = ds_comparer_get_row(comparer)->events[side];

  /* Choosing them keeps them from following the selected capture. */
  ds_comparer_choose(comparer, ds_comparer_get_chosen(comparer, DS_SIDE_A),
                     ds_comparer_get_chosen(comparer, DS_SIDE_B));
  ds_window_show_capture(self,
                         ds_comparison_get_capture(ds_comparer_get_comparison(comparer), side));
  ds_selection_set_event(self->selection, event);
}

void
ds_window_sync_compare(DsWindow *self)
{
  DsComparer *comparer = get_comparer(self);
  const gboolean has_row = ds_comparer_get_row(comparer) != NULL;
  guint x, y;
  const struct {
    const char *name;
    gboolean enabled;
  } actions[] = {
      {"compare-captures", self->has_layout},
      {"compare-with", self->has_layout},
      {"compare-with-file", self->has_layout},
      {"compare-swap", ds_comparer_get_chosen(comparer, DS_SIDE_A)->session != NULL},
      {"first-difference", has_row},
      {"pixel-difference", ds_comparer_get_pixel(comparer, &x, &y)},
      {"next-difference", has_row},
      {"previous-difference", has_row},
      {"inspect-a", can_inspect(self, DS_SIDE_A)},
      {"inspect-b", can_inspect(self, DS_SIDE_B)},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    ds_window_enable_action(self, actions[i].name, actions[i].enabled);
}

void
ds_window_init_compare(DsWindow *self)
{
  static const GActionEntry actions[] = {
      {"compare-captures", compare_captures, .parameter_type = "(uu)"},
      {"compare-swap", .activate = swap},
      {"compare-with", .activate = compare_with},
      {"compare-with-file", compare_with_file, .parameter_type = "ay"},
      {"first-difference", .activate = first_difference},
      {"inspect-a", .activate = inspect},
      {"inspect-b", .activate = inspect},
      {"next-difference", .activate = step_difference},
      {"pixel-difference", .activate = pixel_difference},
      {"previous-difference", .activate = step_difference},
  };
  static const char *const properties[] = {"view", "folded", "only-differences"};

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  for (guint i = 0; i < G_N_ELEMENTS(properties); i++) {
    g_autofree char *name = g_strconcat("compare-", properties[i], NULL);
    g_autoptr(GPropertyAction) action =
        g_property_action_new(name, get_comparer(self), properties[i]);
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
  }
  self->other_opener = ds_worker_new(open_in_thread, on_opened, self, g_free, g_object_unref);
  g_signal_connect_object(get_comparer(self), "changed", G_CALLBACK(ds_window_sync_compare), self,
                          G_CONNECT_SWAPPED);
}
