/* Building JSON from the model's values. */
#pragma once

#include <json-glib/json-glib.h>

#include "model/ds-value.h"

G_BEGIN_DECLS

/* Each adds a member called `name`, or an element if that is NULL. A NULL string is null. NaN
 * and the infinities are the strings "NaN", "Infinity" and "-Infinity". */
void ds_json_string(JsonBuilder *json, const char *name, const char *value);
void ds_json_int(JsonBuilder *json, const char *name, gint64 value);
void ds_json_double(JsonBuilder *json, const char *name, double value);
void ds_json_boolean(JsonBuilder *json, const char *name, gboolean value);
void ds_json_null(JsonBuilder *json, const char *name);
void ds_json_begin_array(JsonBuilder *json, const char *name);
void ds_json_begin_object(JsonBuilder *json, const char *name);

/* A count that is DS_UNKNOWN is null. */
void ds_json_count(JsonBuilder *json, const char *name, gint64 count);
/* So is a figure that is not finite. */
void ds_json_figure(JsonBuilder *json, const char *name, double figure);
void ds_json_numbers(JsonBuilder *json, const char *name, const double *numbers, guint count);

/* A tree as JSON: an enum is its name, a resource its serial, a blob {"blob", "size"} and a missing
 * node {"missing"}. The second adds a group's children to the open object. */
void ds_json_value(JsonBuilder *json, const char *name, DsValue *value);
void ds_json_members(JsonBuilder *json, DsValue *group);

/* Use this, not json_to_string(), whose output is not always valid. */
char *ds_json_to_text(JsonNode *root, gboolean pretty);

G_END_DECLS
