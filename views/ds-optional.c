#include "views/ds-optional.h"

struct _DsOptional {
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(DsOptional, ds_optional, ADW_TYPE_BIN)

static void
measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
        int *minimum_baseline, int *natural_baseline)
{
  GtkWidget *child = adw_bin_get_child(ADW_BIN(widget));

  *minimum = 0;
  if (child != NULL)
    gtk_widget_measure(child, orientation, -1, NULL, natural, NULL, NULL);
}

static void
allocate(GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *child = adw_bin_get_child(ADW_BIN(widget));
  GtkRequisition wanted;

  if (child == NULL)
    return;
  gtk_widget_get_preferred_size(child, NULL, &wanted);
  gtk_widget_set_child_visible(child, wanted.width <= width && wanted.height <= height);
  if (gtk_widget_get_child_visible(child))
    gtk_widget_allocate(child, width, height, -1, NULL);
}

static void
ds_optional_class_init(DsOptionalClass *klass)
{
}

static void
ds_optional_init(DsOptional *self)
{
  gtk_widget_set_layout_manager(GTK_WIDGET(self), gtk_custom_layout_new(NULL, measure, allocate));
}
