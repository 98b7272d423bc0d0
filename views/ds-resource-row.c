#include "config.h"

#include "views/ds-resource-row.h"

#include "views/ds-image-thumbnail.h"
#include "views/ds-inspector-util.h"

#define PICTURE_WIDTH 56
#define PICTURE_HEIGHT 40

struct _DsResourceRow {
  GtkBox parent_instance;
  GtkWidget *thumbnail;
  GtkImage *icon;
  GtkLabel *title, *subtitle, *figure, *remark;
};

G_DEFINE_FINAL_TYPE(DsResourceRow, ds_resource_row, GTK_TYPE_BOX)

static void
ds_resource_row_class_init(DsResourceRowClass *klass)
{
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "resourcerow");
}

static void
add_lines(DsResourceRow *self, GtkLabel **upper, GtkLabel **lower, gboolean at_end)
{
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                             GTK_ALIGN_CENTER, "hexpand", !at_end, NULL);

  *upper = ds_label_new_ellipsized("numeric");
  *lower = ds_label_new_ellipsized("caption dim-label numeric");
  gtk_label_set_xalign(*upper, at_end ? 1 : 0);
  gtk_label_set_xalign(*lower, at_end ? 1 : 0);
  gtk_box_append(box, GTK_WIDGET(*upper));
  gtk_box_append(box, GTK_WIDGET(*lower));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(box));
}

static void
ds_resource_row_init(DsResourceRow *self)
{
  self->thumbnail = ds_image_thumbnail_new(PICTURE_WIDTH, PICTURE_HEIGHT);
  self->icon =
      g_object_new(GTK_TYPE_IMAGE, "width-request", PICTURE_WIDTH, "height-request", PICTURE_HEIGHT,
                   "pixel-size", 20, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_box_append(GTK_BOX(self), self->thumbnail);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->icon));
  add_lines(self, &self->title, &self->subtitle, FALSE);
  add_lines(self, &self->figure, &self->remark, TRUE);
}

GtkWidget *
ds_resource_row_new(void)
{
  return g_object_new(DS_TYPE_RESOURCE_ROW, NULL);
}

void
ds_resource_row_set(DsResourceRow *self, DsCapture *capture, const DsResourceRowInfo *info)
{
  gboolean pictured = info->image.resource != 0;

  gtk_widget_set_visible(GTK_WIDGET(self->icon), !pictured);
  ds_show_picture(self->thumbnail, capture, &info->image);
  if (g_strcmp0(info->icon_name, gtk_image_get_icon_name(self->icon)) != 0)
    gtk_image_set_from_icon_name(self->icon, info->icon_name);
  ds_label_show_text(self->title, info->title);
  ds_label_show_text(self->subtitle, info->subtitle);
  ds_label_show_text(self->figure, info->figure);
  ds_label_show_text(self->remark, info->remark);
}
