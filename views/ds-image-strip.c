#include "config.h"

#include "views/ds-image-strip.h"

#include <glib/gi18n.h>

#include "views/ds-image-thumbnail.h"
#include "views/ds-inspector-util.h"

#define THUMBNAIL_WIDTH 80
#define THUMBNAIL_HEIGHT 45
/* More than any driver lets one draw use. */
#define MAX_TILES 192

typedef struct {
  DsImageStrip *strip;
  GtkWidget *button;
  DsImageThumbnail *thumbnail;
  GtkLabel *caption;
  DsView view;
  DsImageRef image;
} Tile;

/* Tiles are kept and refilled, since they change at every step through the frame. */
typedef struct {
  GtkWidget *box;
  GPtrArray *tiles;
  guint n_used;
} Section;

enum {
  OUTPUTS,
  INPUTS,
  N_SECTIONS
};

struct _DsImageStrip {
  AdwBin parent_instance;

  DsSelection *selection;
  Section sections[N_SECTIONS];
  Tile *active;
};

G_DEFINE_FINAL_TYPE(DsImageStrip, ds_image_strip, ADW_TYPE_BIN)

static void
choose_tile(Tile *tile)
{
  DsSelection *selection = tile->strip->selection;

  ds_selection_set_resource(selection, tile->image.resource);
  ds_selection_set_view(selection, &tile->view);
  ds_image_strip_update(tile->strip, selection);
}

static gboolean
on_query_tooltip(Tile *tile, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  DsCapture *capture = ds_selection_get_capture(tile->strip->selection);
  const DsResource *resource =
      capture ? ds_capture_lookup_resource(capture, tile->image.resource) : NULL;

  if (!resource)
    return FALSE;

  g_autofree char *text = g_strdup_printf("%s\n%s\n%s", gtk_label_get_text(tile->caption),
                                          resource->title, resource->summary);
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static Tile *
add_tile(DsImageStrip *self, Section *section)
{
  Tile *tile = g_new0(Tile, 1);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);

  tile->strip = self;
  tile->thumbnail = DS_IMAGE_THUMBNAIL(ds_image_thumbnail_new(THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT));
  tile->caption = ds_label_new_ellipsized("caption");
  g_object_set(tile->caption, "xalign", 0.5, "max-width-chars", 1, NULL);
  tile->button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "has-frame", FALSE,
                              "has-tooltip", TRUE, "focus-on-click", FALSE, NULL);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(tile->thumbnail));
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(tile->caption));
  gtk_box_append(GTK_BOX(section->box), tile->button);
  g_signal_connect_swapped(tile->button, "clicked", G_CALLBACK(choose_tile), tile);
  g_signal_connect_swapped(tile->button, "query-tooltip", G_CALLBACK(on_query_tooltip), tile);
  g_ptr_array_add(section->tiles, tile);
  return tile;
}

static Tile *
fill_tile(DsImageStrip *self, Section *section, const char *caption, const DsImageRef *image)
{
  Tile *tile = section->n_used < section->tiles->len ? section->tiles->pdata[section->n_used]
                                                     : add_tile(self, section);

  section->n_used++;
  tile->image = *image;
  ds_image_thumbnail_set_image(tile->thumbnail, ds_selection_get_capture(self->selection), image);
  if (!g_str_equal(caption, gtk_label_get_text(tile->caption))) {
    gtk_label_set_text(tile->caption, caption);
    gtk_accessible_update_property(GTK_ACCESSIBLE(tile->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   caption, -1);
  }
  return tile;
}

static void
fill_outputs(DsImageStrip *self, const DsEvent *event)
{
  const DsOutput *outputs = event->n_outputs ? event->outputs : event->pass->targets;
  guint count = event->n_outputs ? event->n_outputs : event->pass->n_targets;

  for (guint i = 0; i < MIN(count, MAX_TILES); i++) {
    DsImageRef image = ds_output_get_image(&outputs[i], event->number);
    Tile *tile = fill_tile(self, &self->sections[OUTPUTS], outputs[i].name, &image);

    tile->view = (DsView){.kind = DS_VIEW_OUTPUT};
    g_strlcpy(tile->view.output, outputs[i].name, sizeof tile->view.output);
    ds_widget_set_class(tile->caption, "dim-label", !outputs[i].written);
  }
}

static void
fill_inputs(DsImageStrip *self, DsCapture *capture, const DsEvent *event)
{
  for (guint i = 0; i < MIN(event->n_inputs, MAX_TILES); i++) {
    const DsInput *input = &event->inputs[i];
    const char *name =
        input->name ? input->name : ds_capture_get_resource_title(capture, input->resource);
    g_autofree char *caption =
        input->unit >= 0 ? g_strdup_printf("%d %s", input->unit, name) : g_strdup(name);
    DsImageRef image = ds_input_get_image(input, event->number);
    Tile *tile = fill_tile(self, &self->sections[INPUTS], caption, &image);

    /* Only a texture has a unit by which to follow it from one event to the next. */
    if (input->unit >= 0 || i == 0)
      tile->view = (DsView){.kind = DS_VIEW_INPUT, .unit = input->unit};
    else
      tile->view = (DsView){.kind = DS_VIEW_RESOURCE,
                            .resource = image.resource,
                            .subresource = TRUE,
                            .aspect = image.aspect,
                            .level = image.level,
                            .layer = image.layer,
                            .sample = -1};
  }
}

/* One image may be bound in several places, of which the view names one. */
static int
rate_tile(const Tile *tile, const DsView *view, const DsImageRef *shown)
{
  if (tile->image.resource != shown->resource || tile->image.aspect != shown->aspect)
    return 0;
  return 1 + (tile->view.kind == view->kind) * 2 +
         (tile->view.unit == view->unit && g_str_equal(tile->view.output, view->output));
}

void
ds_image_strip_update(DsImageStrip *self, DsSelection *selection)
{
  const DsEvent *event = ds_selection_get_event_info(selection);
  DsImageRef shown = {0};
  int best = 0;

  self->selection = selection;
  self->active = NULL;
  self->sections[OUTPUTS].n_used = self->sections[INPUTS].n_used = 0;
  if (event) {
    fill_outputs(self, event);
    fill_inputs(self, ds_selection_get_capture(selection), event);
    ds_selection_get_image(selection, &shown);
  }

  for (Section *section = self->sections; section < self->sections + N_SECTIONS; section++) {
    for (guint i = 0; i < section->n_used; i++) {
      int rating = rate_tile(section->tiles->pdata[i], ds_selection_get_view(selection), &shown);

      if (rating > best)
        self->active = section->tiles->pdata[i];
      best = MAX(best, rating);
    }
  }
  for (Section *section = self->sections; section < self->sections + N_SECTIONS; section++) {
    gtk_widget_set_visible(section->box, section->n_used > 0);
    for (guint i = 0; i < section->tiles->len; i++) {
      Tile *tile = section->tiles->pdata[i];

      gtk_widget_set_visible(tile->button, i < section->n_used);
      gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(tile->button), tile == self->active);
      if (i >= section->n_used)
        ds_image_thumbnail_clear(tile->thumbnail);
    }
  }
}

void
ds_image_strip_step(DsImageStrip *self, int direction)
{
  g_autoptr(GPtrArray) tiles = g_ptr_array_new();
  guint index;

  for (Section *section = self->sections; section < self->sections + N_SECTIONS; section++)
    for (guint i = 0; i < section->n_used; i++)
      g_ptr_array_add(tiles, section->tiles->pdata[i]);
  if (g_ptr_array_find(tiles, self->active, &index))
    choose_tile(tiles->pdata[(index + tiles->len + direction) % tiles->len]);
  else if (tiles->len > 0)
    choose_tile(tiles->pdata[0]);
}

static void
ds_image_strip_finalize(GObject *object)
{
  for (int i = 0; i < N_SECTIONS; i++)
    g_ptr_array_unref(DS_IMAGE_STRIP(object)->sections[i].tiles);
  G_OBJECT_CLASS(ds_image_strip_parent_class)->finalize(object);
}

static void
ds_image_strip_class_init(DsImageStripClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_image_strip_finalize;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "imagestrip");
}

static void
ds_image_strip_init(DsImageStrip *self)
{
  const char *titles[] = {[OUTPUTS] = _("Outputs"), [INPUTS] = _("Inputs")};
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);

  for (int i = 0; i < N_SECTIONS; i++) {
    Section *section = &self->sections[i];
    GtkWidget *title = gtk_label_new(titles[i]);

    section->tiles = g_ptr_array_new_with_free_func(g_free);
    section->box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);
    gtk_widget_add_css_class(title, "section-title");
    gtk_box_append(GTK_BOX(section->box), title);
    gtk_box_append(GTK_BOX(box), section->box);
  }
  /* A constant width, so that the image does not move when the event has no thumbnails. */
  gtk_widget_set_size_request(box, THUMBNAIL_WIDTH + 14, -1);
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                                GTK_POLICY_NEVER, "child", box, NULL));
}
