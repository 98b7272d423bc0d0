#include "config.h"

#include "views/ds-finding.h"

#include <glib/gi18n.h>

#include "views/ds-event-outline.h"

struct _DsFinding {
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE(DsFinding, ds_finding, GTK_TYPE_BOX)

static void
ds_finding_class_init(DsFindingClass *klass)
{
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "finding");
}

static void
ds_finding_init(DsFinding *self)
{
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
}

GtkWidget *
ds_paragraph_new(const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                  "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  if (css_class)
    gtk_widget_add_css_class(label, css_class);
  return label;
}

GtkWidget *
ds_finding_new(const char *title, const char *badge, const char *badge_class, const char *text,
               const char *remedy)
{
  GtkBox *self = g_object_new(DS_TYPE_FINDING, NULL);
  GtkWidget *top = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *pill = g_object_new(GTK_TYPE_LABEL, "label", badge, "valign", GTK_ALIGN_CENTER,
                                 "css-classes", (const char *[]){"badge", badge_class, NULL}, NULL);

  gtk_box_append(GTK_BOX(top), ds_paragraph_new(title, "heading"));
  gtk_box_append(GTK_BOX(top), pill);
  gtk_box_append(self, top);
  gtk_box_append(self, ds_paragraph_new(text, NULL));
  if (remedy)
    gtk_box_append(self, ds_paragraph_new(remedy, "dim-label"));
  return GTK_WIDGET(self);
}

void
ds_finding_add_link(DsFinding *self, const char *text, const DsLinkTarget *target)
{
  GtkWidget *link = ds_text_link_new();

  ds_text_link_set(DS_TEXT_LINK(link), text, target);
  gtk_box_append(GTK_BOX(self), link);
}

char *
ds_finding_name_event(DsCapture *capture, guint event)
{
  const DsEvent *info = ds_capture_get_event(capture, event);
  const char *label = info ? ds_event_outline_get_label(info) : "";
  g_autofree char *name = label ? g_strdup(label) : ds_event_describe(info);

  return g_strdup_printf(_("Event %u: %s"), event, name);
}
