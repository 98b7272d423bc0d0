/* Splits GLSL source into the tokens that the compiler would see, as far as that is certain. */
#pragma once

#include <glib.h>

/* Stands for text that may or may not be compiled, or a macro whose meaning is not followed. The
 * tokens of such text come after it, so that a search still finds them. */
#define DS_GLSL_DOUBT "#"

/* Leaves out comments, directives, and what an #ifdef or #ifndef is known to exclude. Returns
 * identifiers, numbers and operators, followed by an empty string. */
GPtrArray *ds_glsl_tokenize(const char *source);

/* Whether the source, or one of its macros, may use that identifier. */
gboolean ds_glsl_mentions(const char *source, const char *identifier);
