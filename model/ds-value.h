/* An immutable tree of named, typed values: a record, a call, or the state of an event. */
#pragma once

#include <gio/gio.h>

#include "model/codec/ds-tree.h"

G_BEGIN_DECLS

/* Reference counted, and safe to share between threads. Trees come from untrusted files, so every
 * getter takes NULL or a node of the wrong type, and then returns the fallback, NULL or 0. */
typedef struct _DsValue DsValue;

#define DS_TYPE_VALUE (ds_value_get_type())
GType ds_value_get_type(void);

/* Returns the bytes of the blob that a link names. */
typedef GBytes *(*DsValueResolver)(const DsHash *hash, gpointer data, GError **error);

/* Decodes the one node in `bytes`. Links are followed through `resolver`, and one that cannot be
 * read becomes a missing node; with no resolver they stay links. Text is made valid UTF-8. */
DsValue *ds_value_parse(GBytes *bytes, DsValueResolver resolver, gpointer data, GError **error);
/* The same, but takes no more memory than `allowance`, from which it subtracts what it took. */
DsValue *ds_value_parse_within(GBytes *bytes, DsValueResolver resolver, gpointer data,
                               gint64 *allowance, GError **error);
DsValue *ds_value_ref(DsValue *self);
void ds_value_unref(DsValue *self);

/* A NULL value reads as DS_NODE_MISSING. */
DsNodeType ds_value_get_kind(DsValue *self);
const char *ds_value_get_name(DsValue *self);

/* Children are borrowed. A path is names joined by dots; NULL or "" is the node itself. */
guint ds_value_get_n_children(DsValue *self);
DsValue *ds_value_get_child(DsValue *self, guint index);
DsValue *ds_value_lookup(DsValue *self, const char *path);

gboolean ds_value_get_boolean(DsValue *self, const char *path, gboolean fallback);
/* Of an integer, boolean, enum, pointer or resource; the size of a blob. */
gint64 ds_value_get_int(DsValue *self, const char *path, gint64 fallback);
double ds_value_get_double(DsValue *self, const char *path, double fallback);
/* The text of a string or the name of an enum. */
const char *ds_value_get_string(DsValue *self, const char *path);
gboolean ds_value_has_string(DsValue *self, const char *path, const char *text);
/* The reason, if the node at `path` or one on the way to it is a missing node. */
const char *ds_value_get_missing(DsValue *self, const char *path);
/* Of a blob or an unresolved link. */
const DsHash *ds_value_get_hash(DsValue *self, const char *path);

/* The elements of an array. A single number counts as an array of one. */
guint ds_value_get_n_numbers(DsValue *self);
double ds_value_get_number(DsValue *self, guint index);
DsScalar ds_value_get_scalar(DsValue *self);

/* Neither looks at the node's own name. Equal values have equal digests. */
gboolean ds_value_equal(DsValue *a, DsValue *b);
guint64 ds_value_digest(DsValue *self);

/* One line of text for people, with the shortest digits that keep each number. */
char *ds_value_to_string(DsValue *self);

/* The shortest digits that keep a number of that type, or "NaN", "Infinity" or "-Infinity". */
char *ds_number_to_string(double number, DsScalar scalar);
void ds_number_append(GString *text, double number, DsScalar scalar);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsValue, ds_value_unref)

G_END_DECLS
