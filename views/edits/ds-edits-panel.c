#include "config.h"

#include "views/edits/ds-edits-panel.h"

#include <glib/gi18n.h>

#include "model/edits/ds-editor.h"
#include "views/ds-inspector-util.h"

struct _DsEditsPanel {
  DsPanel parent_instance;
  GtkLabel *summary;
  GtkWidget *sides, *revert_all;
  GtkWidget *before, *after;
  GtkListBox *list;
  char *shown; /* what the rows stand for, so that they are made only when it changes */
};

G_DEFINE_FINAL_TYPE(DsEditsPanel, ds_edits_panel, DS_TYPE_PANEL)

typedef struct {
  const DsEdit *edit;
  gboolean is_live, in_capture;
} Line;

static GtkWidget *
create_button(const char *label, const char *action, guint target, const char *name)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "has-frame", FALSE, "valign",
                                   GTK_ALIGN_CENTER, NULL);

  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", target);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, name,
                                 -1);
  return button;
}

static void
append_label(GtkWidget *box, const char *text, const char *css_classes, gboolean expand)
{
  GtkLabel *label = ds_label_new_ellipsized(css_classes);

  ds_label_show_text(label, text);
  g_object_set(label, "tooltip-text", text, "hexpand", expand, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
}

static GtkWidget *
create_row(const Line *line, DsCapture *capture, gboolean running)
{
  static const char *const icons[DS_N_EDIT_KINDS] = {"ds-shader-symbolic", "ds-constants-symbolic",
                                                     "ds-pipeline-symbolic",
                                                     "view-conceal-symbolic"};
  const DsEdit *edit = line->edit;
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
  g_autofree char *what = ds_edit_describe(edit),
                  *scope = ds_edit_describe_scope(edit, line->in_capture ? capture : NULL),
                  *caveat = ds_edit_describe_caveat(edit);
  guint event = line->in_capture ? ds_capture_find_edited_event(capture, edit->id, edit->event) : 0;
  const char *status = !line->in_capture           ? _("Not in this capture")
                       : !line->is_live && running ? _("No longer active")
                       : event == 0                ? _("Applied to no event here")
                                                   : NULL;

  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_IMAGE, "icon-name", icons[edit->kind], "accessible-role",
                              GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  append_label(box, what, "heading", FALSE);
  append_label(box, scope, "dim-label", TRUE);
  append_label(box, caveat, "warning", FALSE);
  append_label(box, status, "badge", FALSE);
  if (event != 0)
    gtk_box_append(GTK_BOX(box), create_button(_("Show"), "win.select-event", event, what));
  if (line->is_live)
    gtk_box_append(GTK_BOX(box), create_button(_("Revert"), "win.revert-edit", edit->id, what));
  return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, "focusable", FALSE,
                      NULL);
}

static gboolean
has_edit(GPtrArray *edits, guint id)
{
  for (guint i = 0; edits != NULL && i < edits->len; i++)
    if (((DsEdit *)edits->pdata[i])->id == id)
      return TRUE;
  return FALSE;
}

/* A capture's account of an edit is the later one, and so knows of any problem since. */
static GArray *
list_lines(DsEditor *editor, DsCapture *capture)
{
  const DsEditedCapture *edited = ds_edit_history_find_capture(
      ds_editor_get_history(editor), capture != NULL ? ds_capture_get_number(capture) : 0);
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
  guint run = 0;
  GPtrArray *live = ds_editor_get_active(editor, &run);
  gboolean same_run = edited != NULL && run == ds_capture_get_info(capture)->run;

  for (guint i = 0; edited != NULL && i < edited->active->len; i++) {
    const DsEdit *edit = edited->active->pdata[i];
    Line line = {edit, same_run && has_edit(live, edit->id), TRUE};

    g_array_append_val(lines, line);
  }
  for (guint i = 0; live != NULL && i < live->len; i++) {
    Line line = {live->pdata[i], TRUE, FALSE};

    if (!same_run || !has_edit(edited->active, line.edit->id))
      g_array_append_val(lines, line);
  }
  return lines;
}

static void
show_lines(DsEditsPanel *self, GArray *lines, DsCapture *capture, gboolean running)
{
  g_autoptr(GString) key = g_string_new(NULL);

  g_string_printf(key, "%p %d", (void *)capture, running);
  for (guint i = 0; i < lines->len; i++) {
    const Line *line = &g_array_index(lines, Line, i);

    g_string_append_printf(key, " %u:%d%d", line->edit->id, line->is_live, line->in_capture);
  }
  if (g_strcmp0(key->str, self->shown) == 0)
    return;
  g_free(self->shown);
  self->shown = g_strdup(key->str);
  ds_list_box_remove_all(self->list);
  for (guint i = 0; i < lines->len; i++)
    gtk_list_box_append(self->list, create_row(&g_array_index(lines, Line, i), capture, running));
}

static void
ds_edits_panel_update(DsPanel *panel, DsChange changes)
{
  DsEditsPanel *self = DS_EDITS_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  DsEditor *editor = ds_editor_get(selection);
  DsCapture *capture = ds_selection_get_capture(selection);
  const DsEditAnswer *pair = ds_editor_get_pair(editor);
  GPtrArray *live = ds_editor_get_active(editor, NULL);
  gboolean running = ds_editor_is_live(editor);
  guint number = capture != NULL ? ds_capture_get_number(capture) : 0;
  g_autoptr(GArray) lines = list_lines(editor, capture);
  guint count = !running ? lines->len : live != NULL ? live->len : 0;
  g_autofree char *summary =
      g_strdup_printf(running ? ngettext("%u edit is active in the program",
                                         "%u edits are active in the program", count)
                              : ngettext("%u edit was active in this capture",
                                         "%u edits were active in this capture", count),
                      count);

  ds_panel_follow(panel, editor, "changed");
  if (changes & DS_CHANGE_CAPTURE)
    g_clear_pointer(&self->shown, g_free);

  show_lines(self, lines, capture, running);
  gtk_label_set_text(self->summary, ds_editor_is_waiting(editor)
                                        ? _("Waiting for the program’s next frames…")
                                        : summary);
  gtk_widget_set_visible(self->sides, pair != NULL);
  gtk_widget_set_visible(self->revert_all, running);
  ds_widget_set_class(self->before, "current", pair != NULL && pair->before == number);
  ds_widget_set_class(self->after, "current", pair != NULL && pair->after == number);
  if (lines->len > 0 || pair != NULL || ds_editor_is_waiting(editor))
    ds_panel_show_content(panel);
  else
    ds_panel_show_empty(panel, _("No Edits"),
                        running ? _("Select a draw of a captured frame, then edit it in the "
                                    "Shader, Pipeline or Constants panel.")
                                : _("Launch or attach to a program to edit it while it runs."));
}

static void
ds_edits_panel_finalize(GObject *object)
{
  g_free(DS_EDITS_PANEL(object)->shown);
  G_OBJECT_CLASS(ds_edits_panel_parent_class)->finalize(object);
}

static void
ds_edits_panel_class_init(DsEditsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ds_edits_panel_finalize;
  DS_PANEL_CLASS(klass)->update = ds_edits_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/edits/ds-edits-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsEditsPanel, after);
  gtk_widget_class_bind_template_child(widget_class, DsEditsPanel, before);
  gtk_widget_class_bind_template_child(widget_class, DsEditsPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsEditsPanel, revert_all);
  gtk_widget_class_bind_template_child(widget_class, DsEditsPanel, sides);
  gtk_widget_class_bind_template_child(widget_class, DsEditsPanel, summary);
}

static void
ds_edits_panel_init(DsEditsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
