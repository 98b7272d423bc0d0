/* Arrays of numbers as JSON text, the one form that SQL views can take apart. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Appends the fewest digits that read back the same, in single precision if `single`. NaN is null,
 * and an infinity is a number too large for a double. */
void ds_numbers_append(GString *text, double value, gboolean single);

char *ds_numbers_format(const double *values, guint count);

/* Returns how many there were, or -1 if `text` is not such an array of at most `capacity`. */
int ds_numbers_parse(const char *text, double *values, guint capacity);

G_END_DECLS
