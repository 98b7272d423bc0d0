/* A container whose child is shown whole or, where there is no room for that, not at all. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define DS_TYPE_OPTIONAL (ds_optional_get_type())
G_DECLARE_FINAL_TYPE(DsOptional, ds_optional, DS, OPTIONAL, AdwBin)

G_END_DECLS
