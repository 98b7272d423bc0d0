/* An event's targets and textures as facts, and the comparison of two textures' pixels. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-facts.h"
#include "model/compare/ds-image-difference.h"
#include "model/ds-capture-private.h"
#include "model/ds-plane.h"

/* What is known of an image at the event being read. */
typedef struct {
  guint64 serial; /* first, as it is the key of a table */
  gboolean rendered;
  gboolean digested;
  guint64 digest; /* 0 if it has no recorded pixels */
} Image;

static Image *
find_image(DsFacts *self, guint64 serial)
{
  Image *image = g_hash_table_lookup(self->images, &serial);

  if (!image) {
    image = g_new0(Image, 1);
    image->serial = serial;
    g_hash_table_add(self->images, image);
  }
  return image;
}

gboolean
ds_event_renders(const DsEvent *event)
{
  return event->kind != DS_EVENT_UPLOAD && event->kind != DS_EVENT_MIPMAP &&
         event->kind != DS_EVENT_INVALIDATE;
}

void
ds_facts_note_writes(DsFacts *self)
{
  const DsEvent *event = self->current->event;

  for (guint i = 0; i < event->n_outputs; i++) {
    if (event->outputs[i].written) {
      Image *image = find_image(self, event->outputs[i].resource);
      image->digested = FALSE;
      image->rendered |= ds_event_renders(event);
    }
  }
}

/* The planes of one resource, which lie together. */
static const DsPlane *
list_planes(DsCapture *capture, guint64 serial, guint *count)
{
  const DsPlane *planes = (const DsPlane *)capture->planes->data;
  guint first = 0, end = capture->planes->len;

  while (first < end) {
    const guint middle = first + (end - first) / 2;
    if (planes[middle].resource < serial)
      first = middle + 1;
    else
      end = middle;
  }
  while (end < capture->planes->len && planes[end].resource == serial)
    end++;
  *count = end - first;
  return *count ? planes + first : NULL;
}

static DsImageRef
get_plane_image(const DsPlane *plane, guint event)
{
  return (DsImageRef){plane->resource, plane->aspect, plane->level, plane->layer,
                      plane->sample,   event,         FALSE};
}

/* Of the stored tiles, without decoding them: equal digests are equal pixels, but the same pixels
 * may have been reached by other steps. 0 if the picture was not recorded. */
static guint64
digest_picture(DsCapture *capture, const DsImageRef *ref)
{
  g_auto(DsPlaneView) view = {0};

  if (!ds_plane_view_init(&view, capture, ref, NULL))
    return 0;

  const guint n_rows = ds_tile_history_count_rows(view.history, view.moment);
  guint64 digest = ds_digest_mix(view.plane->width, (guint64)view.plane->height << 32);
  for (guint i = 0; i < n_rows; i++) {
    const DsTileRow *row = &g_array_index(view.history->rows, DsTileRow, i);
    digest = ds_digest_bytes(digest, &row->pack, sizeof row->pack);
    digest = ds_digest_bytes(digest, row->tiles, row->n_tiles * sizeof *row->tiles);
  }
  return digest | 1;
}

static guint64
digest_image(DsCapture *capture, guint64 serial, guint event)
{
  guint count;
  const DsPlane *planes = list_planes(capture, serial, &count);
  guint64 digest = 0;

  for (guint i = 0; i < count; i++) {
    const DsImageRef ref = get_plane_image(&planes[i], event);
    const guint64 part = digest_picture(capture, &ref);
    if (part)
      digest = ds_digest_mix(digest, part) | 1;
  }
  return digest;
}

/* NULL if they are the same, or if either was not recorded. */
static char *
compare_pictures(DsCapture *const captures[2], const DsImageRef *a, const DsImageRef *b,
                 double tolerance)
{
  const guint64 digest_a = digest_picture(captures[DS_SIDE_A], a);
  const guint64 digest_b = digest_picture(captures[DS_SIDE_B], b);
  g_autoptr(GError) error = NULL;
  DsImageDifference difference;

  if (digest_a == digest_b || !digest_a || !digest_b)
    return NULL;

  g_autoptr(DsImage) first = ds_image_read(captures[DS_SIDE_A], a, &error);
  g_autoptr(DsImage) second = first ? ds_image_read(captures[DS_SIDE_B], b, &error) : NULL;
  /* They were stored differently, so a damaged one must not pass for the same. */
  if (!second)
    return g_utf8_make_valid(error->message, -1);
  ds_image_difference_measure(&difference, first, second, tolerance, NULL);
  return difference.n_differing > 0 ? ds_image_difference_describe(&difference) : NULL;
}

char *
ds_textures_compare(DsCapture *const captures[2], DsImageRef images[2], double tolerance)
{
  guint count;
  const DsPlane *planes = list_planes(captures[DS_SIDE_A], images[DS_SIDE_A].resource, &count);

  for (guint i = 0; i < count; i++) {
    const DsImageRef a = get_plane_image(&planes[i], images[DS_SIDE_A].event);
    DsImageRef b = get_plane_image(&planes[i], images[DS_SIDE_B].event);

    b.resource = images[DS_SIDE_B].resource;
    g_autofree char *text = compare_pictures(captures, &a, &b, tolerance);
    if (!text)
      continue;
    images[DS_SIDE_A] = a;
    images[DS_SIDE_B] = b;
    if (a.level == 0 && a.layer == 0)
      return g_steal_pointer(&text);
    return g_strdup_printf(_("Mip level %u, layer %u: %s"), a.level, a.layer, text);
  }
  return NULL;
}

static const char *
describe_resource(DsFacts *self, guint64 serial)
{
  const DsResource *resource = ds_capture_lookup_resource(self->captures[self->side], serial);
  return resource ? resource->summary
                  : ds_capture_get_resource_title(self->captures[self->side], serial);
}

void
ds_facts_gather_targets(DsFacts *self)
{
  const DsFactPath *section = ds_facts_section(self, "outputs", DS_DIFFERENCE_TARGET);
  const DsEvent *event = self->current->event;

  for (guint i = 0; i < event->n_outputs; i++) {
    const DsOutput *output = &event->outputs[i];
    const DsResource *resource =
        ds_capture_lookup_resource(self->captures[self->side], output->resource);

    if (!output->written && event->kind == DS_EVENT_CLEAR)
      continue;

    const DsFactPath *entry = ds_facts_entry(self, section, output->name);
    DsFactPath *level = ds_facts_telling(self, entry, "level", DS_ROLE_TARGET);
    DsFactPath *layer = ds_facts_telling(self, entry, "layer", DS_ROLE_TARGET);
    DsFactPath *kind = ds_facts_telling(self, entry, "kind", DS_ROLE_TARGET);
    level->notable = layer->notable = kind->notable = FALSE;
    ds_facts_add_text(self, ds_facts_telling(self, entry, "image", DS_ROLE_TARGET_SIZE),
                      describe_resource(self, output->resource));
    ds_facts_add_text(self, kind, resource ? resource->kind_name : "");
    ds_facts_add_count(self, level, output->level);
    ds_facts_add_count(self, layer, output->layer);
  }
}

static void
gather_texture(DsFacts *self, const DsFactPath *entry, guint64 serial)
{
  DsFactPath *path = ds_facts_telling(self, entry, "pixels", DS_ROLE_TEXTURE);

  ds_facts_add_text(self, ds_facts_telling(self, entry, "texture", DS_ROLE_TEXTURE),
                    describe_resource(self, serial));
  if (serial == 0)
    return;

  Image *image = find_image(self, serial);
  path->form = DS_FORM_PIXELS;
  path->notable = FALSE;
  if (image->rendered) {
    ds_facts_add_digest(self, path, 0);
    return;
  }
  if (!image->digested)
    image->digest = digest_image(self->captures[self->side], serial, self->current->event->number);
  image->digested = TRUE;
  if (image->digest)
    ds_facts_add_digest(self, path, image->digest)->images[self->side] = serial;
  else
    ds_facts_add_missing(self, path);
}

char *
ds_input_dup_key(const char *uniform, int unit)
{
  return uniform ? g_strdup(uniform) : g_strdup_printf("%d", unit);
}

static void
gather_bindings(DsFacts *self, DsValue *state, const char *name, gboolean sampled)
{
  const DsFactPath *section = ds_facts_section(self, name, DS_DIFFERENCE_TEXTURE);
  DsValue *list = ds_value_lookup(state, name);

  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    DsValue *binding = ds_value_get_child(list, i);
    const guint64 serial = (guint64)ds_value_get_int(binding, "texture", 0);
    g_autofree char *key = ds_input_dup_key(ds_value_get_string(binding, "uniform"),
                                            (int)ds_value_get_int(binding, "unit", 0));
    DsFactPath *entry = ds_facts_entry(self, section, key);

    /* A buffer texture has a range of bytes for its pixels. */
    if (ds_value_lookup(binding, "data") ||
        (!sampled && ds_value_has_string(binding, "access", "GL_WRITE_ONLY")))
      ds_facts_add_text(self, ds_facts_telling(self, entry, "texture", DS_ROLE_TEXTURE),
                        describe_resource(self, serial));
    else
      gather_texture(self, entry, serial);
    ds_facts_gather_group(self, entry, binding);
  }
}

void
ds_facts_gather_textures(DsFacts *self, DsValue *state)
{
  const DsEvent *event = self->current->event;

  gather_bindings(self, state, "textures", TRUE);
  gather_bindings(self, state, "images", FALSE);
  for (guint i = 0; self->current->has_state && i < event->n_inputs; i++) {
    if (event->inputs[i].unit < 0) {
      const DsFactPath *section = ds_facts_section(self, "sources", DS_DIFFERENCE_TEXTURE);
      gather_texture(self, ds_facts_entry(self, section, event->inputs[i].name),
                     event->inputs[i].resource);
    }
  }
}
