/* A message across the top of the workspace that stays until it is dismissed. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

typedef enum {
  DS_BANNER_INFO,
  DS_BANNER_WARNING,
  DS_BANNER_ERROR,
} DsBannerKind;

#define DS_TYPE_BANNER (ds_banner_get_type())
G_DECLARE_FINAL_TYPE(DsBanner, ds_banner, DS, BANNER, AdwBin)

/* `text` is plain. */
void ds_banner_show(DsBanner *self, DsBannerKind kind, const char *text);
void ds_banner_hide(DsBanner *self);

G_END_DECLS
