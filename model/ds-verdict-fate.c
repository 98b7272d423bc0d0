/* The causes that hide a draw after it has written: being overwritten, and never being read. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-tile-walk.h"
#include "model/ds-verdict-private.h"

static gboolean
is_read_before_written(const DsResource *resource, DsCapture *capture)
{
  const DsEvent *first =
      resource->n_uses ? ds_capture_get_event(capture, resource->uses[0].event) : NULL;
  return first && !resource->uses[0].written && first->kind != DS_EVENT_CLEAR;
}

/* The resources that outlast the frame: windows, its last image, and those that it reads before it
 * writes them, as the next frame will. */
static GHashTable *
find_frame_results(DsCapture *capture)
{
  GHashTable *live = g_hash_table_new(NULL, NULL);
  DsImageRef final = {0};

  ds_capture_get_final_image(capture, &final);
  for (guint i = 0; i < ds_capture_get_n_resources(capture); i++) {
    const DsResource *resource = ds_capture_get_resource(capture, i);
    if (resource->kind == DS_RESOURCE_WINDOW || resource->serial == final.resource ||
        is_read_before_written(resource, capture))
      g_hash_table_add(live, (gpointer)resource);
  }
  return live;
}

static gboolean
matters(DsCapture *capture, const DsEvent *event, GHashTable *live)
{
  for (guint i = 0; i < event->n_outputs; i++)
    if (event->outputs[i].written &&
        g_hash_table_contains(live,
                              ds_capture_lookup_resource(capture, event->outputs[i].resource)))
      return TRUE;
  return event->kind == DS_EVENT_READBACK || event->kind == DS_EVENT_PRESENT ||
         ds_draw_has_side_effects(event);
}

gboolean
ds_inquiry_check_unused(DsInquiry *self)
{
  DsCapture *capture = self->capture;
  const DsOutput *target = ds_event_get_main_output(self->event);
  g_autoptr(GHashTable) live = find_frame_results(capture);
  gboolean written = FALSE;
  guint reader = 0;

  for (guint i = 0; i < self->event->n_outputs; i++)
    written |= self->event->outputs[i].written;
  if (!written || !ds_capture_knows_all_reads(capture))
    return FALSE;

  for (guint number = ds_capture_get_n_events(capture); number > self->event->number; number--) {
    const DsEvent *later = ds_capture_get_event(capture, number);
    const gboolean needed = matters(capture, later, live);

    if (later->kind == DS_EVENT_DRAW && later->images == DS_IMAGES_NONE && later->n_outputs == 0)
      return FALSE; /* what it read was not recorded */
    for (guint i = 0; i < later->n_inputs; i++) {
      if (needed)
        g_hash_table_add(live,
                         (gpointer)ds_capture_lookup_resource(capture, later->inputs[i].resource));
      else if (later->inputs[i].resource == target->resource)
        reader = number;
    }
    for (guint i = 0; needed && i < later->n_outputs; i++)
      if (ds_output_is_storage(&later->outputs[i]) ||
          (later->kind == DS_EVENT_DRAW && later->outputs[i].aspect != DS_ASPECT_COLOR))
        g_hash_table_add(live,
                         (gpointer)ds_capture_lookup_resource(capture, later->outputs[i].resource));
  }
  if (matters(capture, self->event, live))
    return FALSE;

  const char *title = ds_capture_get_resource_title(capture, target->resource);
  if (reader)
    ds_inquiry_add_cause(self, DS_CAUSE_TARGET_UNUSED, TRUE,
                         _("Event %u reads “%s”, but nothing that follows from it is presented or "
                           "read back in this frame."),
                         reader, title)
        ->event = reader;
  else
    ds_inquiry_add_cause(self, DS_CAUSE_TARGET_UNUSED, TRUE,
                         _("Nothing later in this frame samples, copies, reads or presents “%s”."),
                         title);
  return TRUE;
}

typedef enum {
  NOT_DRAWN,
  INTACT,
  BLENDED_OVER,
  GONE,
} PixelFate;

/* What one later event did to the draw's pixels. */
typedef struct {
  gboolean known;
  DsBlendEffect effect;
  guint64 n_replaced, n_blended;
} Successor;

typedef struct {
  DsInquiry *inquiry;
  const DsOutput *output;
  Successor *successors; /* by event */
  guint8 fates[DS_TILE_SIDE * DS_TILE_SIDE];
  guint64 counts[GONE + 1];
  guint n_left; /* in this tile */
} Follower;

static DsBlendEffect
get_effect(Follower *follower, guint number)
{
  const DsEvent *event = ds_capture_get_event(follower->inquiry->capture, number);
  Successor *successor = &follower->successors[number];

  if (!successor->known && follower->output->aspect == DS_ASPECT_COLOR) {
    const DsImageRef image = ds_output_get_image(follower->output, number);
    const DsOutput *output = ds_event_find_covering_output(event, &image);
    g_autoptr(DsValue) state = ds_capture_read_state(follower->inquiry->capture, number, NULL);
    DsValue *target = output ? ds_draw_find_target(state, output->name) : NULL;

    if (ds_draw_count_unmasked(target) < 3 ||
        ds_value_get_boolean(state, "raster_operations.logic_op", FALSE))
      successor->effect = DS_BLEND_KEEPS;
    else if (event->kind == DS_EVENT_DRAW || event->kind == DS_EVENT_PIXELS ||
             event->kind == DS_EVENT_LIST)
      successor->effect = ds_draw_get_blend_effect(target);
  }
  successor->known = TRUE;
  return successor->effect;
}

static gboolean
follow_tile(const DsTileChange *change, gpointer data)
{
  Follower *follower = data;
  const gboolean own = change->event == follower->inquiry->event->number;

  if (!own && follower->n_left == 0)
    return FALSE;
  const DsBlendEffect effect = own ? DS_BLEND_REPLACES : get_effect(follower, change->event);
  Successor *successor = &follower->successors[change->event];

  for (guint i = 0; effect <= DS_BLEND_MAY_COVER && i < G_N_ELEMENTS(follower->fates); i++) {
    guint8 *fate = &follower->fates[i];
    if (!change->changed[i] || (!own && (*fate == NOT_DRAWN || *fate == GONE)))
      continue;
    follower->counts[*fate]--;
    *fate = own ? INTACT : effect == DS_BLEND_REPLACES ? GONE : BLENDED_OVER;
    follower->counts[*fate]++;
    follower->n_left += own ? 1 : *fate == GONE ? -1 : 0;
    successor->n_replaced += *fate == GONE;
    successor->n_blended += *fate == BLENDED_OVER;
  }
  return follower->n_left > 0;
}

/* The first later event that reads the image, or 0. Clears `exact` if a write went unread. */
static guint
find_reader(DsInquiry *self, const DsImageRef *image, gboolean *exact)
{
  const DsResource *resource = ds_capture_lookup_resource(self->capture, image->resource);

  for (guint i = resource ? ds_resource_find_use(resource, image->event + 1) : 0;
       resource && i < resource->n_uses; i++) {
    const DsEvent *event = ds_capture_get_event(self->capture, resource->uses[i].event);
    const DsOutput *output = ds_event_find_covering_output(event, image);
    const gboolean tests = output && image->aspect != DS_ASPECT_COLOR &&
                           event->kind == DS_EVENT_DRAW &&
                           ds_event_get_main_output(event)->aspect == DS_ASPECT_COLOR;

    for (guint j = 0; j < event->n_inputs; j++)
      if (event->inputs[j].resource == image->resource)
        return event->number;
    if (tests || (output && ds_output_is_storage(output)) || event->kind == DS_EVENT_PRESENT ||
        event->kind == DS_EVENT_MIPMAP)
      return event->number;
    *exact &= !output || !output->written || event->images == DS_IMAGES_EXACT;
  }
  return 0;
}

static guint
find_greatest_successor(const Follower *follower, gboolean blended, guint *count)
{
  guint64 most = 0;
  guint found = 0;

  for (guint number = 1; number <= ds_capture_get_n_events(follower->inquiry->capture); number++) {
    const guint64 pixels =
        blended ? follower->successors[number].n_blended : follower->successors[number].n_replaced;
    *count += pixels > 0;
    found = pixels > most ? number : found;
    most = MAX(most, pixels);
  }
  return found;
}

static void
explain_fate(DsInquiry *self, const Follower *follower, DsVisibility visibility, guint reader)
{
  const char *title = ds_capture_get_resource_title(self->capture, follower->output->resource);
  const unsigned long long intact = follower->counts[INTACT],
                           blended = follower->counts[BLENDED_OVER], gone = follower->counts[GONE];
  g_autofree char *moment = reader ? g_strdup_printf(_("When event %u reads “%s”"), reader, title)
                                   : g_strdup_printf(_("In “%s” at the end of the frame"), title);
  guint count = 0;

  ds_inquiry_add_evidence(
      self, _("%s, %llu of its pixels remain, %llu have been blended over and %llu replaced."),
      moment, intact, blended, gone);
  if (visibility == DS_VISIBILITY_VISIBLE || intact > 0)
    return;

  const guint event = find_greatest_successor(follower, blended > 0, &count);
  const char *format =
      blended > 0 ? _("What is left of it was blended over, most by event %u, which hides it where "
                      "that is opaque.")
      : count > 1
          ? _("Later events replaced every pixel that it changed; event %u replaced the most.")
          : _("Event %u replaced every pixel that it changed.");
  if (event)
    ds_inquiry_add_cause(self, DS_CAUSE_OVERWRITTEN, blended == 0, format, event)->event = event;
}

DsVisibility
ds_inquiry_follow_pixels(DsInquiry *self, const DsOutput *output, gboolean explain)
{
  const guint n_events = ds_capture_get_n_events(self->capture);
  g_autofree Successor *successors = g_new0(Successor, n_events + 1);
  Follower follower = {.inquiry = self, .output = output, .successors = successors};
  DsImageRef image = ds_output_get_image(output, self->event->number);
  gboolean exact = TRUE;
  const guint reader = find_reader(self, &image, &exact);
  g_autoptr(GError) error = NULL;

  for (guint layer = 0; !error && layer < output->layers; layer++, image.layer++) {
    g_auto(DsPlaneView) view = {0};
    g_auto(DsTileWalk) walk = {.capture = self->capture, .view = &view};

    ds_plane_view_init(&view, self->capture, &image, &error);
    for (guint tile = 0; !error && tile < view.history->n_tiles; tile++) {
      const DsTileVersion version = ds_tile_history_find(view.history, tile, view.moment);
      if (version == DS_NO_TILE ||
          ds_tile_history_get_moment(view.history, version) != DS_MOMENT(image.event, TRUE) ||
          g_cancellable_set_error_if_cancelled(self->cancellable, &error))
        continue;
      memset(follower.fates, NOT_DRAWN, sizeof follower.fates);
      follower.n_left = 0;
      ds_tile_walk(&walk, tile, view.moment - 1,
                   reader ? DS_MOMENT(reader, FALSE) : DS_MOMENT(n_events, TRUE), follow_tile,
                   &follower, &error);
    }
  }
  if (error || !exact) {
    if (explain)
      ds_inquiry_add_evidence(self, _("Its pixels cannot be followed. %s"),
                              error ? error->message
                                    : _("Later events were not read back one by one."));
    return DS_VISIBILITY_UNKNOWN;
  }

  if (!reader && follower.counts[INTACT] > 0 && !ds_capture_knows_all_reads(self->capture)) {
    if (explain)
      ds_inquiry_add_evidence(
          self, _("No recorded event reads “%s”, but only part of the frame was recorded."),
          ds_capture_get_resource_title(self->capture, output->resource));
    return DS_VISIBILITY_UNKNOWN;
  }

  const DsVisibility visibility = follower.counts[INTACT] > 0 ? DS_VISIBILITY_VISIBLE
                                  : follower.counts[BLENDED_OVER] > 0 || follower.counts[GONE] == 0
                                      ? DS_VISIBILITY_UNKNOWN
                                      : DS_VISIBILITY_INVISIBLE;
  if (explain)
    explain_fate(self, &follower, visibility, reader);
  return visibility;
}
