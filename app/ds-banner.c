#include "app/ds-banner.h"

struct _DsBanner {
  AdwBin parent_instance;
  GtkImage *icon;
  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE(DsBanner, ds_banner, ADW_TYPE_BIN)

void
ds_banner_show(DsBanner *self, DsBannerKind kind, const char *text)
{
  static const char *const looks[][2] = {
      [DS_BANNER_INFO] = {"banner-info", "dialog-information-symbolic"},
      [DS_BANNER_WARNING] = {"banner-warning", "dialog-warning-symbolic"},
      [DS_BANNER_ERROR] = {"banner-error", "dialog-error-symbolic"},
  };
  g_autofree char *valid = g_utf8_make_valid(text, -1);

  gtk_widget_set_css_classes(GTK_WIDGET(self), (const char *[]){looks[kind][0], NULL});
  gtk_image_set_from_icon_name(self->icon, looks[kind][1]);
  gtk_label_set_text(self->label, g_strdelimit(valid, "\n", ' '));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->label), valid);
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

void
ds_banner_hide(DsBanner *self)
{
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void
ds_banner_class_init(DsBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_widget_class_set_css_name(widget_class, "messagebanner");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/app/ds-banner.ui");
  gtk_widget_class_bind_template_child(widget_class, DsBanner, icon);
  gtk_widget_class_bind_template_child(widget_class, DsBanner, label);
  gtk_widget_class_bind_template_callback(widget_class, ds_banner_hide);
}

static void
ds_banner_init(DsBanner *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
