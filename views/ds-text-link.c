#include "config.h"

#include "views/ds-text-link.h"

#include "model/ds-selection.h"
#include "views/ds-inspector-util.h"
#include "views/ds-panel.h"

struct _DsTextLink {
  GtkButton parent_instance;
  GtkLabel *label;
  DsLinkTarget target;
};

G_DEFINE_FINAL_TYPE(DsTextLink, ds_text_link, GTK_TYPE_BUTTON)

static void
ds_text_link_clicked(GtkButton *button)
{
  /* A copy, since following the link may give it another target. */
  DsLinkTarget target = DS_TEXT_LINK(button)->target;
  GtkWidget *panel = gtk_widget_get_ancestor(GTK_WIDGET(button), DS_TYPE_PANEL);
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(panel));

  if (target.event != 0)
    ds_selection_set_event(selection, target.event);
  if (target.stage != 0)
    ds_selection_set_stage(selection, target.stage);
  if (target.panel != NULL) {
    ds_selection_set_resource(selection, target.resource);
    ds_selection_reveal(selection, target.panel);
  } else if (target.resource != 0) {
    ds_selection_open_resource(selection, target.resource);
  }
}

static gboolean
ds_text_link_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  GtkLabel *label = DS_TEXT_LINK(widget)->label;

  gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
  return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

static void
ds_text_link_class_init(DsTextLinkClass *klass)
{
  GTK_BUTTON_CLASS(klass)->clicked = ds_text_link_clicked;
  GTK_WIDGET_CLASS(klass)->query_tooltip = ds_text_link_query_tooltip;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "textlink");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_LINK);
}

static void
ds_text_link_init(DsTextLink *self)
{
  self->label = ds_label_new_ellipsized("");
  g_object_set(self, "child", self->label, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_CENTER,
               "focus-on-click", FALSE, "has-tooltip", TRUE, NULL);
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "pointer");
}

GtkWidget *
ds_text_link_new(void)
{
  return g_object_new(DS_TYPE_TEXT_LINK, NULL);
}

void
ds_text_link_set(DsTextLink *self, const char *text, const DsLinkTarget *target)
{
  gboolean leads = target->resource != 0 || target->event != 0 || target->panel != NULL;

  self->target = *target;
  gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
  gtk_widget_set_sensitive(GTK_WIDGET(self), leads);
  if (text == NULL || g_str_equal(text, gtk_label_get_text(self->label)))
    return;
  gtk_label_set_text(self->label, text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
}

void
ds_text_link_set_resource(DsTextLink *self, DsCapture *capture, guint64 serial)
{
  ds_text_link_set(self, serial != 0 ? ds_capture_get_resource_title(capture, serial) : NULL,
                   &(DsLinkTarget){.resource = serial});
}
