/* A piece of text that leads to a resource, an event or a panel. It must be inside a DsPanel. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-pipeline.h"

G_BEGIN_DECLS

/* Whatever is not zero is selected when the link is followed. */
typedef struct {
  guint64 resource;
  guint event;
  const char *panel; /* a static id; without one, a resource opens in the panel that suits it */
  DsStage stage;
} DsLinkTarget;

#define DS_TYPE_TEXT_LINK (ds_text_link_get_type())
G_DECLARE_FINAL_TYPE(DsTextLink, ds_text_link, DS, TEXT_LINK, GtkButton)

GtkWidget *ds_text_link_new(void);

/* With no text the link is hidden, and with no target it is plain text. */
void ds_text_link_set(DsTextLink *self, const char *text, const DsLinkTarget *target);
/* Hides the link if `serial` is 0. */
void ds_text_link_set_resource(DsTextLink *self, DsCapture *capture, guint64 serial);

G_END_DECLS
