#include "config.h"

#include "views/ds-capture-row.h"

#include <glib/gi18n.h>

struct _DsCaptureRow {
  GtkListBoxRow parent_instance;
  GtkPicture *picture; /* NULL while out of view */

  guint number;
  gboolean complete;
  const char *limits;
  char *title, *contents, *reason, *conditions;
};

G_DEFINE_FINAL_TYPE(DsCaptureRow, ds_capture_row, GTK_TYPE_LIST_BOX_ROW)

static const char *
describe_limits(const DsCaptureInfo *info)
{
  if (!info->complete)
    return _("Incomplete");
  if (g_strcmp0(info->level, "pass") == 0)
    return _("Pass images");
  return g_strcmp0(info->level, "state") == 0 ? _("No images") : NULL;
}

GtkWidget *
ds_capture_row_new(const DsCaptureInfo *info, const char *conditions)
{
  DsCaptureRow *self = g_object_new(DS_TYPE_CAPTURE_ROW, NULL);
  g_autofree char *frame = g_strdup_printf("%" G_GUINT64_FORMAT, info->frame);
  g_autofree char *name = g_strdup_printf(_("Capture %u, frame %s"), info->number, frame);
  g_autofree char *size = g_format_size(info->bytes);

  self->number = info->number;
  self->complete = info->complete;
  self->limits = describe_limits(info);
  self->title = g_strdup_printf(_("Frame %s"), frame);
  self->contents = g_strdup_printf(ngettext("%u event · %s", "%u events · %s", info->events),
                                   info->events, size);
  self->reason = g_strdup(info->reason);
  self->conditions = g_strdup(conditions);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return GTK_WIDGET(self);
}

guint
ds_capture_row_get_number(DsCaptureRow *self)
{
  return self->number;
}

static void
fill(DsCaptureRow *self)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/drawscope/views/ds-capture-row.ui");
  g_autofree char *number = g_strdup_printf("%u", self->number);
  GObject *limits = gtk_builder_get_object(builder, "limits");

  self->picture = GTK_PICTURE(gtk_builder_get_object(builder, "picture"));
  g_object_set(gtk_builder_get_object(builder, "number"), "label", number, NULL);
  g_object_set(gtk_builder_get_object(builder, "title"), "label", self->title, NULL);
  g_object_set(gtk_builder_get_object(builder, "contents"), "label", self->contents, NULL);
  g_object_set(gtk_builder_get_object(builder, "conditions"), "label", self->conditions, "visible",
               self->conditions != NULL, "tooltip-text", self->conditions, NULL);
  g_object_set(limits, "label", self->limits, "visible", self->limits != NULL, "tooltip-text",
               self->reason, NULL);
  if (!self->complete)
    gtk_widget_add_css_class(GTK_WIDGET(limits), "warning");
  g_object_set(self, "child", gtk_builder_get_object(builder, "box"), "height-request", -1, NULL);
}

/* It keeps its height, so that the rows in view do not move. */
static void
empty(DsCaptureRow *self)
{
  int height;

  gtk_widget_measure(GTK_WIDGET(self), GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  self->picture = NULL;
  g_object_set(self, "child", NULL, "height-request", height, NULL);
}

void
ds_capture_row_set_in_view(DsCaptureRow *self, gboolean in_view)
{
  if (in_view && self->picture == NULL)
    fill(self);
  else if (!in_view && self->picture != NULL)
    empty(self);
}

gboolean
ds_capture_row_wants_thumbnail(DsCaptureRow *self)
{
  return self->picture != NULL && gtk_picture_get_paintable(self->picture) == NULL;
}

void
ds_capture_row_set_thumbnail(DsCaptureRow *self, GdkTexture *thumbnail)
{
  if (self->picture != NULL)
    gtk_picture_set_paintable(self->picture, GDK_PAINTABLE(thumbnail));
}

static void
ds_capture_row_finalize(GObject *object)
{
  DsCaptureRow *self = DS_CAPTURE_ROW(object);

  g_free(self->title);
  g_free(self->contents);
  g_free(self->reason);
  g_free(self->conditions);
  G_OBJECT_CLASS(ds_capture_row_parent_class)->finalize(object);
}

static void
ds_capture_row_class_init(DsCaptureRowClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_capture_row_finalize;
}

static void
ds_capture_row_init(DsCaptureRow *self)
{
}
