#include "remote/agent/edits/ds-landmarks.h"

#include <stdlib.h>

#include "model/codec/ds-blob.h"
#include "remote/agent/variants/ds-variant.h"

#define KEPT_FRAMES 64

/* More than the buffers of a ring, which bring the same arguments round again. */
#define DOUBT_FRAMES 8

static struct {
  uint64_t frame;
  DsBuffer landmarks; /* as a compressed blob, since draws share most of what describes them */
} kept[KEPT_FRAMES];
static unsigned n_kept;
static DsBuffer current;

static void
find_programs(DsStagePrograms *programs, bool compute)
{
  bool separate = HAS(PIPELINES) && !ds_get_int(GL_CURRENT_PROGRAM);
  DsObject *object = separate ? NULL : ds_stage_program(DS_STAGE_VERTEX);
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    if (compute != (stage == DS_STAGE_COMPUTE))
      continue;
    if (separate)
      object = ds_stage_program(stage);
    if (object && object->program.stands_for)
      object = ds_object_find(DS_OBJECT_PROGRAM, object->program.stands_for);
    programs->objects[stage] = object;
    programs->serials[stage] = object ? object->serial : 0;
  }
}

void
ds_landmark_begin(DsLandmark *landmark, const DsCall *call)
{
  uint64_t key =
      ds_mix((uint64_t)(call->function - ds_functions), (uint64_t)ds_call_int(call, "mode", 0));
  *landmark = (DsLandmark){0};
  find_programs(&landmark->programs, call->function->role == DS_ROLE_DISPATCH);
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
    key = ds_mix(key, landmark->programs.serials[stage]);
  landmark->keys[DS_LIKE_PROGRAM] = key;
}

static GLuint
first_texture(void)
{
  GLenum unit = HAS(MULTITEXTURE) ? (GLenum)ds_get_int(GL_ACTIVE_TEXTURE) : GL_TEXTURE0;
  if (unit != GL_TEXTURE0)
    GL.ActiveTexture(GL_TEXTURE0);
  GLuint texture = (GLuint)ds_get_int(GL_TEXTURE_BINDING_2D);
  if (unit != GL_TEXTURE0)
    GL.ActiveTexture(unit);
  return texture;
}

/* Of the pointers, only an offset into a buffer is the same from frame to frame. */
static uint64_t
geometry_of(const DsCall *call)
{
  GLuint indices = HAS(BUFFERS) && ds_call_arg(call, "indices")
                       ? (GLuint)ds_get_int(GL_ELEMENT_ARRAY_BUFFER_BINDING)
                       : 0;
  uint64_t key =
      ds_mix(indices, HAS(VERTEX_ARRAYS) ? (GLuint)ds_get_int(GL_VERTEX_ARRAY_BINDING) : 0);
  for (unsigned i = 0; i < call->function->n_params; i++)
    if (call->function->params[i].kind <= DS_PARAM_REAL)
      key = ds_mix(key, (uint64_t)call->args[i].i);
  if (indices && call->function->role == DS_ROLE_DRAW)
    key = ds_mix(key, (uintptr_t)ds_call_pointer(call, "indices"));
  return key;
}

void
ds_landmark_complete(DsLandmark *landmark, const DsCall *call)
{
  uint64_t *keys = landmark->keys, geometry = geometry_of(call);
  GLuint framebuffer = HAS(FRAMEBUFFERS) ? (GLuint)ds_get_int(GL_FRAMEBUFFER_BINDING) : 0;
  keys[DS_LIKE_MATERIAL] = ds_mix(ds_mix(keys[DS_LIKE_PROGRAM], framebuffer), first_texture());
  keys[DS_LIKE_GEOMETRY] = ds_mix(keys[DS_LIKE_PROGRAM], geometry);
  keys[DS_LIKE_EXACTLY] = ds_mix(keys[DS_LIKE_MATERIAL], geometry);
}

void
ds_landmarks_add(const DsLandmark *landmark)
{
  ds_buffer_append(&current, landmark, sizeof *landmark);
}

void
ds_landmarks_keep(uint64_t frame)
{
  if (!current.length)
    return;
  unsigned slot = n_kept++ % KEPT_FRAMES;
  DsHash hash = ds_hash(current.data, current.length);
  DsBuffer blob = {0};

  ds_blob_write(&blob, &hash, current.data, current.length, true);
  ds_buffer_clear(&kept[slot].landmarks);
  kept[slot].frame = frame;
  /* Copied, to leave behind the room that it needed uncompressed. */
  if (!blob.failed)
    ds_buffer_append(&kept[slot].landmarks, blob.data, blob.length);
  ds_buffer_clear(&blob);
  ds_buffer_clear(&current);
}

void
ds_landmarks_clear(void)
{
  for (unsigned slot = 0; slot < KEPT_FRAMES; slot++)
    ds_buffer_clear(&kept[slot].landmarks);
  ds_buffer_clear(&current);
  n_kept = 0;
}

static void
count_alike(DsDrawFinder *finder, const DsLandmark *draws, size_t count)
{
  for (DsLikeness likeness = 0; likeness < DS_N_LIKENESSES; likeness++) {
    for (size_t i = 0; i < count; i++) {
      if (draws[i].keys[likeness] != finder->landmark.keys[likeness])
        continue;
      finder->alike[likeness].count++;
      finder->alike[likeness].place += draws[i].event < finder->landmark.event;
    }
  }
}

static const char *
find_draw(DsDrawFinder *finder, const DsLandmark *draws, size_t count, unsigned event)
{
  size_t at = 0;
  while (at < count && draws[at].event != event)
    at++;
  if (at == count)
    return N_("The event is not a draw or a dispatch.");

  /* Until a frame has been seen, this is the best guess: it bears with streamed geometry. */
  *finder = (DsDrawFinder){.landmark = draws[at], .likeness = DS_LIKE_MATERIAL};
  count_alike(finder, draws, count);
  return NULL;
}

const char *
ds_finder_init(DsDrawFinder *finder, uint64_t frame, unsigned event)
{
  const char *problem =
      N_("The program remembers no draws of that frame. Capture another, and edit there.");
  unsigned slot = 0, n_slots = DS_MIN(n_kept, KEPT_FRAMES);
  DsBlob blob;

  while (slot < n_slots && kept[slot].frame != frame)
    slot++;
  if (slot == n_slots ||
      !ds_blob_parse(kept[slot].landmarks.data, kept[slot].landmarks.length, &blob))
    return problem;

  DsLandmark *draws = malloc(blob.size);
  if (draws && ds_blob_decode(&blob, draws))
    problem = find_draw(finder, draws, blob.size / sizeof *draws, event);
  free(draws);
  return problem;
}

bool
ds_finder_matches(DsDrawFinder *finder, const DsLandmark *draw)
{
  bool found = false;
  for (DsLikeness likeness = 0; likeness < DS_N_LIKENESSES; likeness++)
    if (draw->keys[likeness] == finder->landmark.keys[likeness] &&
        finder->alike[likeness].seen++ == finder->alike[likeness].place)
      found |= likeness == finder->likeness;
  return found;
}

/* A likeness is believed if as many draws have it as had it in the captured frame. If none is,
 * draws have come or gone, and only the most particular is safe. */
void
ds_finder_end_frame(DsDrawFinder *finder)
{
  DsLikeness chosen = DS_N_LIKENESSES, safest = DS_LIKE_PROGRAM;
  if (!finder->alike[DS_LIKE_PROGRAM].seen)
    return;
  for (DsLikeness likeness = DS_N_LIKENESSES; likeness-- > 0;) {
    bool agrees = finder->alike[likeness].seen == finder->alike[likeness].count;
    if (!agrees && chosen < DS_N_LIKENESSES)
      finder->alike[likeness].doubts = DOUBT_FRAMES;
    else if (finder->alike[likeness].doubts)
      finder->alike[likeness].doubts--;
    if (!finder->alike[likeness].doubts)
      safest = likeness;
    if (!finder->alike[likeness].doubts && agrees)
      chosen = likeness;
    finder->alike[likeness].seen = 0;
  }
  finder->likeness = chosen < DS_N_LIKENESSES ? chosen : safest;
}

bool
ds_finder_equal(const DsDrawFinder *a, const DsDrawFinder *b)
{
  DsLikeness likeness = a->likeness;
  return a->landmark.keys[likeness] == b->landmark.keys[likeness] &&
         a->alike[likeness].place == b->alike[likeness].place;
}
