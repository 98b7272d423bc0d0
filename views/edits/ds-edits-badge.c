#include "config.h"

#include "views/edits/ds-edits-badge.h"

#include <glib/gi18n.h>

#include "model/edits/ds-editor.h"

struct _DsEditsBadge {
  GtkButton parent_instance;
  AdwButtonContent *content;
};

G_DEFINE_FINAL_TYPE(DsEditsBadge, ds_edits_badge, GTK_TYPE_BUTTON)

static void
sync_badge(DsEditsBadge *self, DsEditor *editor)
{
  GPtrArray *active = ds_editor_get_active(editor, NULL);
  gboolean waiting = ds_editor_is_waiting(editor);
  guint count = active != NULL ? active->len : 0;

  gtk_widget_set_visible(GTK_WIDGET(self), count > 0 || waiting);
  if (count == 0 && !waiting)
    return;

  g_autofree char *text = waiting ? g_strdup(_("Editing…"))
                                  : g_strdup_printf(ngettext("%u edit", "%u edits", count), count);

  adw_button_content_set_label(self->content, text);
}

void
ds_edits_badge_set_selection(DsEditsBadge *self, DsSelection *selection)
{
  g_signal_connect_object(ds_editor_get(selection), "changed", G_CALLBACK(sync_badge), self,
                          G_CONNECT_SWAPPED);
  sync_badge(self, ds_editor_get(selection));
}

static void
ds_edits_badge_clicked(GtkButton *button)
{
  ds_panel_present(GTK_WIDGET(button), "edits");
}

static void
ds_edits_badge_class_init(DsEditsBadgeClass *klass)
{
  GTK_BUTTON_CLASS(klass)->clicked = ds_edits_badge_clicked;
}

static void
ds_edits_badge_init(DsEditsBadge *self)
{
  self->content = g_object_new(ADW_TYPE_BUTTON_CONTENT, "icon-name", "ds-edit-symbolic", NULL);
  g_object_set(self, "child", self->content, "focus-on-click", FALSE, "tooltip-text",
               _("Show the Live Edits"), NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self), "conditions");
}
