/* The workbench process: its command line, settings, style and application-wide actions. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define DS_TYPE_APPLICATION (ds_application_get_type())
G_DECLARE_FINAL_TYPE(DsApplication, ds_application, DS, APPLICATION, AdwApplication)

DsApplication *ds_application_new(void);

/* The settings of the running application. */
GSettings *ds_settings(void);

G_END_DECLS
