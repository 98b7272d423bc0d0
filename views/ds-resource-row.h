/* A row for a list of resources or passes: a picture, and two lines of text on either side. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-capture.h"

G_BEGIN_DECLS

typedef struct {
  const char *title, *subtitle;
  const char *figure, *remark; /* at the end of the row; either may be NULL */
  DsImageRef image;
  const char *icon_name; /* shown if `image` has no resource */
} DsResourceRowInfo;

#define DS_TYPE_RESOURCE_ROW (ds_resource_row_get_type())
G_DECLARE_FINAL_TYPE(DsResourceRow, ds_resource_row, DS, RESOURCE_ROW, GtkBox)

GtkWidget *ds_resource_row_new(void);
void ds_resource_row_set(DsResourceRow *self, DsCapture *capture, const DsResourceRowInfo *info);

G_END_DECLS
