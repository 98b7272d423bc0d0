/* The window's commands for live editing, and going to the captures that an edit leaves. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-window-private.h"
#include "model/edits/ds-editor.h"
#include "views/ds-panel.h"
#include "views/edits/ds-override-dialog.h"

/* Where the user was, to be found again in a capture that is being loaded. */
typedef struct {
  guint capture, event;
  guint edit; /* whose event is preferred, or 0 */
  DsView view;
  gboolean has_pixel;
  guint x, y;
} Place;

static DsEditor *
get_editor(gpointer window)
{
  return ds_editor_get(DS_WINDOW(window)->selection);
}

static GPtrArray *
list_drafts(DsWindow *self)
{
  return ds_shader_drafts_list(ds_editor_get_drafts(get_editor(self)),
                               ds_selection_get_capture(self->selection),
                               ds_selection_get_event(self->selection));
}

static void
change_drafting(GSimpleAction *action, GVariant *state, gpointer data)
{
  if (g_variant_get_boolean(state))
    ds_selection_reveal(DS_WINDOW(data)->selection, "shader");
  ds_editor_set_drafting(get_editor(data), g_variant_get_boolean(state));
}

static void
apply_shader(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autoptr(GPtrArray) edits = list_drafts(data);

  ds_editor_apply(get_editor(data), edits);
}

static void
discard_shader(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_shader_drafts_discard(ds_editor_get_drafts(get_editor(data)));
  ds_editor_changed(get_editor(data));
}

static void
override(GSimpleAction *action, GVariant *path, gpointer data)
{
  ds_override_dialog_present(data, DS_WINDOW(data)->selection,
                             path != NULL ? DS_EDIT_CONSTANT : DS_EDIT_STATE,
                             path != NULL ? g_variant_get_string(path, NULL) : NULL);
}

static void
hide_draw(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autoptr(GPtrArray) edits = ds_edit_array_new();

  g_ptr_array_add(edits, ds_editor_new_edit(get_editor(data), DS_EDIT_HIDE, NULL, NULL));
  ds_editor_apply(get_editor(data), edits);
}

static void
revert(GSimpleAction *action, GVariant *id, gpointer data)
{
  ds_editor_revert(get_editor(data), id != NULL ? (gint64)g_variant_get_uint32(id) : DS_ALL_EDITS);
}

static void
go_to_capture(DsWindow *self, guint capture, guint edit)
{
  Place *place = g_new(Place, 1);

  *place = (Place){.capture = capture,
                   .event = ds_selection_get_event(self->selection),
                   .edit = edit,
                   .view = *ds_selection_get_view(self->selection)};
  place->has_pixel = ds_selection_get_pixel(self->selection, &place->x, &place->y);
  g_object_set_data_full(G_OBJECT(self), "edited-place", place, g_free);
  ds_window_select_capture(self, capture);
}

static void
on_capture_changed(DsWindow *self)
{
  g_autofree Place *place = g_object_steal_data(G_OBJECT(self), "edited-place");
  DsCapture *capture = ds_selection_get_capture(self->selection);

  if (place == NULL || capture == NULL || ds_capture_get_number(capture) != place->capture)
    return;

  guint edited = ds_capture_find_edited_event(capture, place->edit, place->event);

  if (place->edit != 0 && edited == 0)
    ds_panel_toast(GTK_WIDGET(self->dock),
                   _("The edit is active, but applied to no event of this frame"));
  if (edited != 0 || place->event != 0)
    ds_selection_set_event(self->selection, edited != 0 ? edited : place->event);
  ds_selection_set_view(self->selection, &place->view);
  if (place->has_pixel)
    ds_selection_set_pixel(self->selection, place->x, place->y);
}

static void
show_side(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const DsEditAnswer *pair = ds_editor_get_pair(get_editor(data));

  go_to_capture(data,
                g_str_has_suffix(g_action_get_name(G_ACTION(action)), "before") ? pair->before
                                                                                : pair->after,
                0);
}

static void
compare_sides(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const DsEditAnswer *pair = ds_editor_get_pair(get_editor(data));

  gtk_widget_activate_action(data, "win.compare-captures", "(uu)", pair->before, pair->after);
}

/* A compiler's messages are for the Shader panel to show. */
static void
on_answered(DsWindow *self, const DsEditAnswer *answer)
{
  if (answer->outcome != DS_OUTCOME_REFUSED)
    return;
  if (answer->log != NULL)
    ds_selection_reveal(self->selection, "shader");
  else
    ds_banner_show(self->target_banner, DS_BANNER_WARNING, answer->reason);
}

static void
forget_toast(DsWindow *self)
{
  g_object_set_data(G_OBJECT(self), "edit-toast", NULL);
}

static void
on_captured(DsWindow *self, const DsEditAnswer *answer)
{
  gboolean applied = answer->outcome == DS_OUTCOME_APPLIED && answer->active->len > 0;
  const DsEdit *newest = applied ? answer->active->pdata[answer->active->len - 1] : NULL;
  GtkWidget *overlay = gtk_widget_get_ancestor(GTK_WIDGET(self->dock), ADW_TYPE_TOAST_OVERLAY);
  AdwToast *previous = g_object_get_data(G_OBJECT(self), "edit-toast");
  AdwToast *toast = adw_toast_new(applied ? _("Applied to the running program") : _("Reverted"));

  if (previous != NULL)
    adw_toast_dismiss(previous);
  if (self->mode == DS_MODE_FRAME)
    go_to_capture(self, answer->after, newest != NULL ? newest->id : 0);
  if (answer->before != 0) {
    adw_toast_set_button_label(toast, _("_Compare"));
    adw_toast_set_action_name(toast, "win.compare-captures");
    adw_toast_set_action_target(toast, "(uu)", answer->before, answer->after);
  }
  g_object_set_data(G_OBJECT(self), "edit-toast", toast);
  g_signal_connect_object(toast, "dismissed", G_CALLBACK(forget_toast), self, G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
}

static void
sync_actions(DsWindow *self)
{
  DsEditor *editor = get_editor(self);
  const DsEvent *event = ds_selection_get_event_info(self->selection);
  g_autoptr(GPtrArray) drafts = list_drafts(self);
  gboolean editable = ds_editor_get_obstacle(editor) == NULL,
           drafting = ds_editor_is_drafting(editor);
  gboolean active = ds_editor_get_active(editor, NULL) != NULL,
           paired = ds_editor_get_pair(editor) != NULL;
  const struct {
    const char *name;
    gboolean enabled;
  } actions[] = {
      {"edit-shader", drafting || (editable && event->program != 0)},
      {"apply-shader", drafting && editable && drafts->len > 0},
      {"discard-shader", drafting && drafts->len > 0},
      {"override-constant", editable && event->program != 0 && event->omitted == NULL},
      {"override-state", editable && event->kind == DS_EVENT_DRAW && event->omitted == NULL},
      {"hide-draw", editable},
      {"revert-edit", active},
      {"revert-edits", active},
      {"show-before", paired},
      {"show-after", paired},
      {"compare-edit", paired},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    ds_window_enable_action(self, actions[i].name, actions[i].enabled);
  ds_window_set_action_state(self, "edit-shader", g_variant_new_boolean(drafting));
}

void
ds_window_init_edits(DsWindow *self)
{
  static const GActionEntry actions[] = {
      {"apply-shader", .activate = apply_shader},
      {"compare-edit", .activate = compare_sides},
      {"discard-shader", .activate = discard_shader},
      {"edit-shader", .state = "false", .change_state = change_drafting},
      {"hide-draw", .activate = hide_draw},
      {"override-constant", override, .parameter_type = "s"},
      {"override-state", .activate = override},
      {"revert-edit", revert, .parameter_type = "u"},
      {"revert-edits", .activate = revert},
      {"show-after", .activate = show_side},
      {"show-before", .activate = show_side},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  g_object_connect(get_editor(self), "swapped-object-signal::changed", sync_actions, self,
                   "swapped-object-signal::answered", on_answered, self,
                   "swapped-object-signal::captured", on_captured, self, NULL);
  g_signal_connect_swapped(self->selection, "notify::capture", G_CALLBACK(on_capture_changed),
                           self);
  sync_actions(self);
}
