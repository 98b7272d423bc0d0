#include "config.h"

#include "views/ds-resource-details.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"
#include "views/ds-text-link.h"

struct _DsResourceDetails {
  GtkBox parent_instance;
  DsTextLink *title;
  GtkLabel *facts;
  GtkListView *list;

  DsRowModel *model;
  GtkSingleSelection *selected;
  DsSelection *selection;
  DsCapture *capture;
  const DsResource *resource;
  gboolean following;
};

G_DEFINE_FINAL_TYPE(DsResourceDetails, ds_resource_details, GTK_TYPE_BOX)

static GtkWidget *
create_row(gpointer owner)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkLabel *event = ds_label_new_ellipsized("numeric dim-label");
  GtkLabel *call = ds_label_new_ellipsized("");
  GtkLabel *role = ds_label_new_ellipsized("badge");

  g_object_set(event, "width-chars", 3, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
  g_object_set(call, "hexpand", TRUE, "max-width-chars", 1, NULL);
  g_object_set(role, "valign", GTK_ALIGN_CENTER, "max-width-chars", 14, NULL);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(event));
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(call));
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(role));
  return box;
}

static void
fill_row(gpointer owner, GtkWidget *box, guint row, guint column)
{
  DsResourceDetails *self = owner;
  const DsResourceUse *use = &self->resource->uses[row];
  const DsEvent *event = ds_capture_get_event(self->capture, use->event);
  GtkWidget *first = gtk_widget_get_first_child(box), *role = gtk_widget_get_last_child(box);
  g_autofree char *number = g_strdup_printf("%u", use->event);
  g_autofree char *call = ds_event_describe(event);
  g_autofree char *access = g_strdup_printf(use->written ? _("writes %s") : "%s", use->role);
  g_autofree char *tooltip = g_strjoin("\n", call, event->pass->name, NULL);

  gtk_label_set_text(GTK_LABEL(first), number);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(first)), event->call);
  gtk_label_set_text(GTK_LABEL(role), access);
  ds_widget_set_class(role, "warning", use->written);
  gtk_widget_set_tooltip_text(box, tooltip);
}

static void
show_facts(DsResourceDetails *self)
{
  const DsResource *resource = self->resource;
  g_autoptr(GString) text = g_string_new(resource->kind_name);
  guint writes = 0;

  if (resource->name > 0)
    g_string_append_printf(text, " %" G_GINT64_FORMAT, resource->name);
  if (resource->target != NULL)
    g_string_append_printf(text, " · %s", ds_enum_short_name(resource->target));
  if (*resource->summary != '\0')
    g_string_append_printf(text, "\n%s", resource->summary);
  for (guint i = 0; i < resource->n_uses; i++)
    writes += resource->uses[i].written ? 1 : 0;
  g_string_append_c(text, '\n');
  g_string_append_printf(text, ngettext("Used by %u event", "Used by %u events", resource->n_uses),
                         resource->n_uses);
  if (writes > 0)
    g_string_append_printf(text, _(", written by %u"), writes);
  gtk_label_set_text(self->facts, text->str);
  ds_text_link_set_resource(self->title, self->capture, resource->serial);
}

void
ds_resource_details_follow(DsResourceDetails *self, DsSelection *selection)
{
  DsCapture *capture = ds_selection_get_capture(selection);
  const DsResource *resource =
      capture != NULL ? ds_capture_lookup_resource(capture, ds_selection_get_resource(selection))
                      : NULL;
  guint n_uses = resource != NULL ? resource->n_uses : 0;
  guint row = GTK_INVALID_LIST_POSITION;

  g_set_object(&self->selection, selection);
  self->following = TRUE;
  if (resource != self->resource) {
    g_clear_object(&self->capture);
    self->capture = resource != NULL ? g_object_ref(capture) : NULL;
    self->resource = resource;
    ds_row_model_reset(self->model, n_uses);
    gtk_widget_set_visible(GTK_WIDGET(self), resource != NULL);
    if (resource != NULL)
      show_facts(self);
  }
  for (guint i = 0; i < n_uses; i++)
    if (resource->uses[i].event == ds_selection_get_event(selection))
      row = i;
  gtk_single_selection_set_selected(self->selected, row);
  if (row != GTK_INVALID_LIST_POSITION)
    ds_list_scroll_to(GTK_WIDGET(self->list), row);
  self->following = FALSE;
}

static void
on_selected(DsResourceDetails *self)
{
  guint row = gtk_single_selection_get_selected(self->selected);

  if (!self->following && row != GTK_INVALID_LIST_POSITION)
    ds_selection_set_event(self->selection, self->resource->uses[row].event);
}

static void
ds_resource_details_dispose(GObject *object)
{
  DsResourceDetails *self = DS_RESOURCE_DETAILS(object);

  self->following = TRUE;
  if (self->model != NULL)
    ds_row_model_reset(self->model, 0);
  g_clear_object(&self->model);
  g_clear_object(&self->selection);
  g_clear_object(&self->capture);
  G_OBJECT_CLASS(ds_resource_details_parent_class)->dispose(object);
}

static void
ds_resource_details_class_init(DsResourceDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_resource_details_dispose;
  g_type_ensure(DS_TYPE_TEXT_LINK);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-resource-details.ui");
  gtk_widget_class_bind_template_child(widget_class, DsResourceDetails, facts);
  gtk_widget_class_bind_template_child(widget_class, DsResourceDetails, list);
  gtk_widget_class_bind_template_child(widget_class, DsResourceDetails, title);
}

static void
ds_resource_details_init(DsResourceDetails *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->model = ds_row_model_new(self);
  self->selected = ds_row_model_attach(self->model, self->list, create_row, fill_row);
  g_signal_connect_object(self->selected, "notify::selected", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
}
