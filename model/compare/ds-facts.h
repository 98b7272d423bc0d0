/* The inputs of every event of two captures, as flat lists of facts.
 *
 * A fact is a path and a value. GL names, buffer offsets and state that cannot affect the event
 * are no facts. Each distinct fact is stored once, so equal facts are the same pointer. */
#pragma once

#include "model/compare/ds-comparison.h"
#include "model/ds-geometry.h"

/* What a fact says about which event this is. */
typedef enum {
  DS_ROLE_TARGET,
  DS_ROLE_TARGET_SIZE,
  DS_ROLE_SHADER,
  DS_ROLE_SHAPE,
  DS_ROLE_VERTICES,
  DS_ROLE_TEXTURE,
  DS_ROLE_LABEL,
  DS_ROLE_CONSTANT,
  DS_ROLE_STATE,
  DS_N_ROLES
} DsFactRole;

/* How two unequal facts are told apart. */
typedef enum {
  DS_FORM_VALUE,
  DS_FORM_INDICES,
  DS_FORM_VERTEX_DATA,
  DS_FORM_INSTANCE_DATA,
  DS_FORM_PIXELS,
} DsFactForm;

typedef struct _DsFact DsFact;
typedef struct _DsFactRule DsFactRule;
typedef struct _DsFactPath DsFactPath;

struct _DsFactPath {
  guint64 id; /* first, as it is the key of a table */
  guint index;
  const char *text, *name;
  const DsFactPath *parent;
  const DsFactRule *rule;
  DsDifferenceKind kind;
  DsFactRole role;
  DsFactForm form;
  /* It is a difference for one side to lack it. Plain state is not: one GL version has more than
   * another, and a switch that is off takes its settings with it. */
  gboolean notable;
  gboolean drifts; /* most of its values are in one capture only, so it identifies nothing */
  DsFact *latest;
};

struct _DsFact {
  guint64 id; /* first, as it is the key of a table */
  DsFactPath *path;
  DsOperand value;
  gboolean missing;
  guint uses[2];
  guint events[2];   /* the last that has it */
  guint64 images[2]; /* of DS_FORM_PIXELS: the resource there, or 0 if it was rendered */
};

typedef struct {
  const DsEvent *event;
  /* By path, those of DS_ROLE_STATE after the rest. */
  DsFact **facts;
  guint n_facts, n_telling;
  gboolean has_state, incomplete;
  guint64 program; /* the same for the same shaders */
} DsEventFacts;

typedef struct {
  DsCapture *captures[2];
  DsEventFacts *events[2]; /* element i is event i + 1 */
  guint n_events[2];
  GHashTable *paths, *facts;
  GStringChunk *texts;
  DsFactPath *root;
  const DsFactPath *labels; /* which help to align events, and are no inputs */

  /* While they are being read. */
  DsSide side;
  DsEventFacts *current;
  GPtrArray *gathered;
  GHashTable *images;  /* of this side, by serial */
  GHashTable *digests; /* of bulk data, by where it lies */
} DsFacts;

DsFacts *ds_facts_read(DsCapture *a, DsCapture *b, GCancellable *cancellable, GError **error);
void ds_facts_free(DsFacts *self);
/* The order of an event's facts. */
int ds_fact_compare(const DsFact *a, const DsFact *b);

/* For the files that gather facts. */

static inline guint64
ds_digest_mix(guint64 digest, guint64 word)
{
  digest = (digest ^ word) * 0xd6e8feb86659fd93U + 1;
  return digest ^ digest >> 32;
}

guint64 ds_digest_text(guint64 digest, const char *text);
guint64 ds_digest_bytes(guint64 digest, const void *data, gsize size);

/* "parent.name" and "parent[key]". A new path has its parent's kind, and the role of state. */
DsFactPath *ds_facts_member(DsFacts *self, const DsFactPath *parent, const char *name);
DsFactPath *ds_facts_entry(DsFacts *self, const DsFactPath *parent, const char *key);
/* A member of the root, of that kind. */
DsFactPath *ds_facts_section(DsFacts *self, const char *name, DsDifferenceKind kind);
/* A notable member with that role. */
DsFactPath *ds_facts_telling(DsFacts *self, const DsFactPath *parent, const char *name,
                             DsFactRole role);

/* Each gives the current event a fact. */
DsFact *ds_facts_add_digest(DsFacts *self, DsFactPath *path, guint64 digest);
void ds_facts_add_text(DsFacts *self, DsFactPath *path, const char *text);
void ds_facts_add_count(DsFacts *self, DsFactPath *path, gint64 count);
void ds_facts_add_missing(DsFacts *self, DsFactPath *path);
DsFact *ds_facts_add_value(DsFacts *self, DsFactPath *path, DsValue *value);

/* `key` says where bulk data lies. NULL until its digest has been kept. */
const guint64 *ds_facts_find_digest(DsFacts *self, guint64 key);
const guint64 *ds_facts_keep_digest(DsFacts *self, guint64 key, guint64 digest);

const DsFactRule *ds_fact_rule_find(const char *name);
void ds_facts_gather_event(DsFacts *self, DsValue *state);
/* The plain members of a group, and its range of bytes if it has one. */
void ds_facts_gather_group(DsFacts *self, DsFactPath *path, DsValue *group);
void ds_facts_gather_geometry(DsFacts *self, DsValue *state);
void ds_facts_gather_targets(DsFacts *self);
void ds_facts_gather_textures(DsFacts *self, DsValue *state);
/* Whether what it writes follows from other events, rather than from the program's own data. */
gboolean ds_event_renders(const DsEvent *event);
/* After each event, so that later ones know what was rendered. */
void ds_facts_note_writes(DsFacts *self);

/* The digest of the bytes that an entry of the state binds, from its blob `name`. */
gboolean ds_range_digest(DsCapture *capture, DsValue *entry, const char *name, guint64 *digest);
/* What a texture goes by: its uniform, or else its unit. */
char *ds_input_dup_key(const char *uniform, int unit);

/* Steps through the values that a draw fetches for an attribute. Start with all zeroes. */
typedef struct {
  guint row, instance;
  gboolean started;
  double value[4];
} DsFetch;

gboolean ds_fetch_next(DsFetch *self, DsGeometry *geometry, guint attribute);

/* Finds a plane in which two textures differ, each as its event found it, and says how. NULL if
 * there is none. The references are moved to that plane. */
char *ds_textures_compare(DsCapture *const captures[2], DsImageRef images[2], double tolerance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsFacts, ds_facts_free)
