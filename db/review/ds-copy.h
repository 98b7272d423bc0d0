/* Copying runs, captures and notes from one session to another, for merges and extracts. */
#pragma once

#include "db/ds-database-private.h"
#include "db/review/ds-database-review.h"

G_BEGIN_DECLS

/* Stands among the serials of images for the capture's thumbnail. */
#define DS_THUMBNAIL_SERIAL (-1)

/* The caller fills in the first group, and holds a transaction on `to` and the lock of `from`.
 * Errors are left in the two connections. */
typedef struct {
  DsSql *from, *to;
  GCancellable *cancellable;
  DsWithhold withhold;
  /* NULL for all captures. Otherwise, the numbers of those chosen, each with the set of serials of
   * the images whose pixels may go along when textures are withheld. */
  GHashTable *chosen;

  DsCopyTotals totals;
  GHashTable *blobs; /* the hashes of those that have been seen to */
  GHashTable *links; /* the hash of a zone and a link → the hash of what stands for it */
} DsCopy;

/* ds-copy-rows.c */
void ds_copy_session(DsCopy *copy);
void ds_copy_notes(DsCopy *copy);

/* ds-copy-trees.c. Which rules of withholding apply within a tree. */
typedef enum {
  DS_ZONE_PLAIN,
  DS_ZONE_STATE,
  DS_ZONE_SHADERS,
  DS_ZONE_TEXTURES,
  DS_ZONE_CALLS,
  DS_ZONE_REPORT,
} DsZone;

void ds_copy_blob(DsCopy *copy, const DsHash *hash);
/* Writes the tree to `out` without what is withheld, and copies the blobs that it then needs. */
void ds_copy_tree(DsCopy *copy, DsZone zone, const void *data, gsize size, DsBuffer *out);
/* Writes a PLANE record that says why it has no pixels. */
void ds_copy_withheld_plane(const DsNode *plane, DsBuffer *out);

G_END_DECLS
