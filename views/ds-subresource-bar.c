#include "config.h"

#include "views/ds-subresource-bar.h"

#include <glib/gi18n.h>

#include "model/ds-image.h"
#include "views/ds-inspector-util.h"

/* Above what any driver allows; a damaged file could ask for billions of choices. */
#define MAX_CHOICES 4096

enum {
  ASPECT,
  LEVEL,
  LAYER,
  SAMPLE,
  N_PARTS
};

struct _DsSubresourceBar {
  GtkBox parent_instance;

  DsSelection *selection;
  GtkDropDown *choosers[N_PARTS];
  DsAspect aspects[3];

  gboolean updating;
};

G_DEFINE_FINAL_TYPE(DsSubresourceBar, ds_subresource_bar, GTK_TYPE_BOX)

void
ds_view_take_part(DsView *view, const DsImageRef *image)
{
  view->subresource = TRUE;
  view->aspect = image->aspect;
  view->level = image->level;
  view->layer = image->layer;
  view->sample = image->sample;
}

static void
on_chosen(DsSubresourceBar *self, GParamSpec *pspec, GtkDropDown *chooser)
{
  guint choice = gtk_drop_down_get_selected(chooser);
  DsImageRef image;

  if (self->updating || choice == GTK_INVALID_LIST_POSITION ||
      !ds_selection_get_image(self->selection, &image))
    return;

  DsView view = *ds_selection_get_view(self->selection);
  ds_view_take_part(&view, &image);
  if (chooser == self->choosers[ASPECT])
    view.aspect = self->aspects[choice];
  else if (chooser == self->choosers[LEVEL])
    view.level = choice;
  else if (chooser == self->choosers[LAYER])
    view.layer = choice;
  else
    view.sample = (int)choice - 1;
  ds_selection_set_view(self->selection, &view);
}

static guint
list_aspects(DsSubresourceBar *self, const DsResource *resource, DsAspect shown, GPtrArray *names)
{
  const char *titles[] = {_("Colour"), _("Depth"), _("Stencil")};
  guint selected = 0;

  /* The thumbnails already offer each aspect of an output. */
  if (ds_selection_get_view(self->selection)->kind == DS_VIEW_OUTPUT)
    return 0;
  for (DsAspect aspect = DS_ASPECT_COLOR; aspect <= DS_ASPECT_STENCIL; aspect++) {
    if (!(resource->aspects & 1U << aspect))
      continue;
    if (aspect == shown)
      selected = names->len;
    self->aspects[names->len] = aspect;
    g_ptr_array_add(names, g_strdup(titles[aspect]));
  }
  return selected;
}

static void
list_levels(const DsResource *resource, GPtrArray *names)
{
  for (guint level = 0; level < MIN(resource->levels, 32); level++)
    g_ptr_array_add(names,
                    g_strdup_printf(_("Mip %u · %u×%u"), level, MAX(resource->width >> level, 1),
                                    MAX(resource->height >> level, 1)));
}

/* Offers only what was recorded: a multisampled window, for one, is stored resolved. */
static void
list_samples(DsCapture *capture, const DsImageRef *image, GPtrArray *names)
{
  g_ptr_array_add(names, g_strdup(_("Resolved")));
  for (guint i = 0; i < ds_image_count_samples(capture, image); i++)
    g_ptr_array_add(names, g_strdup_printf(_("Sample %u"), i));
}

void
ds_subresource_bar_update(DsSubresourceBar *self, DsSelection *selection)
{
  DsCapture *capture = ds_selection_get_capture(selection);
  const DsResource *resource = NULL;
  gboolean any = FALSE;
  DsImageRef image;

  self->selection = selection;
  if (ds_selection_get_image(selection, &image))
    resource = ds_capture_lookup_resource(capture, image.resource);

  self->updating = TRUE;
  for (int part = 0; resource && part < N_PARTS; part++) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    guint selected;

    if (part == ASPECT) {
      selected = list_aspects(self, resource, image.aspect, names);
    } else if (part == LEVEL) {
      list_levels(resource, names);
      selected = image.level;
    } else if (part == LAYER) {
      for (guint i = 0; i < MIN(ds_resource_get_n_layers(resource, image.level), MAX_CHOICES); i++)
        g_ptr_array_add(names, ds_resource_describe_layer(resource, i));
      selected = image.layer;
    } else {
      list_samples(capture, &image, names);
      selected = image.sample + 1;
    }
    if (names->len > 1)
      ds_drop_down_set_choices(self->choosers[part], names, selected);
    gtk_widget_set_visible(GTK_WIDGET(self->choosers[part]), names->len > 1);
    any |= names->len > 1;
  }
  self->updating = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self), any);
}

static void
ds_subresource_bar_class_init(DsSubresourceBarClass *klass)
{
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "subresourcebar");
}

static void
ds_subresource_bar_init(DsSubresourceBar *self)
{
  const char *names[] = {_("Aspect"), _("Mip Level"), _("Layer, Face or Slice"), _("Sample")};

  for (int part = 0; part < N_PARTS; part++) {
    GtkWidget *chooser = gtk_drop_down_new(G_LIST_MODEL(gtk_string_list_new(NULL)), NULL);

    gtk_widget_set_tooltip_text(chooser, names[part]);
    gtk_accessible_update_property(GTK_ACCESSIBLE(chooser), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   names[part], -1);
    g_signal_connect_swapped(chooser, "notify::selected", G_CALLBACK(on_chosen), self);
    gtk_box_append(GTK_BOX(self), chooser);
    self->choosers[part] = GTK_DROP_DOWN(chooser);
  }
}
