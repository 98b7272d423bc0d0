/* What the parts of the image viewer share. */
#pragma once

#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-histogram.h"
#include "views/ds-image-canvas.h"
#include "views/ds-image-panel.h"
#include "views/ds-image-strip.h"
#include "views/ds-picture.h"
#include "views/ds-subresource-bar.h"
#include "views/ds-swatch.h"
#include "views/ds-text-link.h"

G_BEGIN_DECLS

struct _DsImagePanel {
  DsPanel parent_instance;

  GtkLabel *title, *summary;
  GtkWidget *channel_box;
  GtkMenuButton *overlay_button, *zoom_button;
  GtkWidget *range_bar;
  GtkEditable *black_entry, *white_entry;
  DsHistogram *histogram;
  GtkLabel *statistics;
  DsImageCanvas *canvas;
  DsImageStrip *strip;
  DsSubresourceBar *subresources;
  GtkLabel *note, *legend;
  GtkWidget *problem;
  GtkLabel *problem_title, *problem_reason;
  DsTextLink *pass_end;
  DsSwatch *swatch;
  GtkLabel *position, *value;

  GSimpleActionGroup *actions;
  DsImageReader *reader;
  DsWorker *worker;
  DsPicture *picture;

  /* Each aspect of each resource keeps its own channels and range. */
  GHashTable *displays;
  DsDisplay *display; /* of the image on view, or NULL */
  DsDisplay default_display;

  /* The picture being exported, which stepping on must not change. */
  DsImage *export_image;
  DsBitmap *export_bitmap;

  /* Where a region began; with `has_corner`, the keys have yet to choose where it ends. */
  int corner_x, corner_y;
  gboolean has_corner, shows_region;
  /* The zoom and the centre of a visited note, until its picture arrives; the zoom is else 0. */
  double wanted_zoom, wanted_x, wanted_y;
};

/* ds-image-panel.c */
void ds_image_panel_reload(DsImagePanel *self);
void ds_image_panel_set_range(DsImagePanel *self, double black, double white);

/* ds-image-panel-actions.c */
void ds_image_panel_install_shortcuts(GtkWidgetClass *widget_class);
void ds_image_panel_init_actions(DsImagePanel *self);
void ds_image_panel_sync_actions(DsImagePanel *self);
gboolean ds_image_panel_get_switch(DsImagePanel *self, const char *action);
/* False if no overlay is chosen. */
gboolean ds_image_panel_get_overlay(DsImagePanel *self, DsOverlayKind *kind);

/* ds-image-panel-export.c */
void ds_image_panel_export(DsImagePanel *self, const char *form);

/* ds-image-panel-notes.c. The first is for after each reload, and the second for each picture. */
void ds_image_panel_follow_notes(DsImagePanel *self);
void ds_image_panel_restore_zoom(DsImagePanel *self);
void ds_image_panel_mark_corner(DsImagePanel *self);
void ds_image_panel_clear_region(DsImagePanel *self);

/* ds-image-panel-readout.c */
void ds_image_panel_show_texel(DsImagePanel *self);
void ds_image_panel_show_legend(DsImagePanel *self);
void ds_image_panel_show_range(DsImagePanel *self);
char *ds_image_panel_describe_texel(int x, int y, gpointer panel);
/* The hovered pixel, or else the picked one. False if neither is in the image. */
gboolean ds_image_panel_get_texel(DsImagePanel *self, guint *x, guint *y, DsPixel *pixel);

G_END_DECLS
