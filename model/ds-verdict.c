#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-verdict-private.h"

static const struct {
  const char *id;
  const char *title;
  DsStage stage;
} kinds[] = {
    [DS_CAUSE_SKIPPED] = {"skipped", N_("Left out on purpose"), DS_STAGE_VERTEX_INPUT},
    [DS_CAUSE_GL_ERROR] = {"gl-error", N_("Rejected with a GL error"), DS_STAGE_VERTEX_INPUT},
    [DS_CAUSE_CONDITIONAL] = {"conditional", N_("Skipped by conditional rendering"),
                              DS_STAGE_RASTERIZER},
    [DS_CAUSE_NO_VERTICES] = {"no-vertices", N_("Has no primitives"), DS_STAGE_VERTEX_INPUT},
    [DS_CAUSE_CLIPPED] = {"clipped", N_("Outside the view"), DS_STAGE_VERTEX},
    [DS_CAUSE_CULLED] = {"culled", N_("Culled"), DS_STAGE_RASTERIZER},
    [DS_CAUSE_RASTERIZER_DISCARD] = {"rasterizer-discard", N_("Not rasterized"),
                                     DS_STAGE_RASTERIZER},
    [DS_CAUSE_SCISSORED] = {"scissored", N_("Scissored out"), DS_STAGE_RASTERIZER},
    [DS_CAUSE_DISCARDED] = {"discarded", N_("Discarded"), DS_STAGE_FRAGMENT},
    [DS_CAUSE_STENCIL_FAILED] = {"stencil-failed", N_("Failed the stencil test"),
                                 DS_STAGE_RASTER_OPERATIONS},
    [DS_CAUSE_DEPTH_FAILED] = {"depth-failed", N_("Failed the depth test"),
                               DS_STAGE_RASTER_OPERATIONS},
    [DS_CAUSE_BLENDED_AWAY] = {"blended-away", N_("Blended to nothing"),
                               DS_STAGE_RASTER_OPERATIONS},
    [DS_CAUSE_MASKED] = {"masked", N_("Writes are masked"), DS_STAGE_RASTER_OPERATIONS},
    [DS_CAUSE_NO_CHANGE] = {"no-change", N_("Wrote what was already there"), DS_STAGE_FRAGMENT},
    [DS_CAUSE_OVERWRITTEN] = {"overwritten", N_("Overwritten"), DS_STAGE_RASTER_OPERATIONS},
    [DS_CAUSE_TARGET_UNUSED] = {"target-unused", N_("Its target is never used"),
                                DS_STAGE_RASTER_OPERATIONS},
};

DsCause *
ds_inquiry_add_cause(DsInquiry *self, DsCauseKind kind, gboolean certain, const char *format, ...)
{
  GArray *causes = self->verdict->causes;
  va_list arguments;

  va_start(arguments, format);
  DsCause cause = {kinds[kind].id, _(kinds[kind].title), g_strdup_vprintf(format, arguments),
                   certain,        kinds[kind].stage,    0};
  va_end(arguments);
  g_array_append_val(causes, cause);
  return &g_array_index(causes, DsCause, causes->len - 1);
}

void
ds_inquiry_add_evidence(DsInquiry *self, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(self->verdict->evidence, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

static gboolean
has_certain_cause(const DsVerdict *verdict)
{
  for (guint i = 0; i < verdict->causes->len; i++)
    if (g_array_index(verdict->causes, DsCause, i).certain)
      return TRUE;
  return FALSE;
}

static void
list_measurements(DsInquiry *self)
{
  static const struct {
    const char *name;
    const char *sentence;
  } statistics[] = {
      {"clipping_input", N_("Primitives that reached the clipper: %lld.")},
      {"clipping_output", N_("Primitives that left the clipper: %lld.")},
      {"fragment_invocations", N_("Runs of the fragment shader: %lld.")},
      {"samples_passed", N_("Samples that passed every test: %lld.")},
  };
  const DsEvent *event = self->event;
  const gint64 passed = ds_draw_get_samples_passed(event);

  if (event->primitives >= 0)
    ds_inquiry_add_evidence(self, _("Primitives submitted: %lld."), (long long)event->primitives);
  for (guint i = 0; i < G_N_ELEMENTS(statistics); i++)
    if (ds_event_get_statistic(event, statistics[i].name) >= 0)
      ds_inquiry_add_evidence(self, _(statistics[i].sentence),
                              (long long)ds_event_get_statistic(event, statistics[i].name));
  if (ds_event_get_statistic(event, "samples_passed") < 0)
    ds_inquiry_add_evidence(self, "%s",
                            passed < 0 ? _("Whether any sample passed was not measured.")
                            : passed   ? _("Some samples passed every test.")
                                       : _("No sample passed every test."));

  for (guint i = 0; i < event->n_outputs; i++)
    if (event->outputs[i].written && event->outputs[i].pixels_changed >= 0)
      ds_inquiry_add_evidence(self, _("Pixels changed in %s: %lld."), event->outputs[i].name,
                              (long long)event->outputs[i].pixels_changed);
  if (event->images != DS_IMAGES_EXACT && event->images_reason)
    ds_inquiry_add_evidence(self, _("Its pixels were not read back. %s"), event->images_reason);
  if (ds_draw_has_side_effects(event))
    ds_inquiry_add_evidence(self, "%s", _("It can also write buffers or storage images."));
}

/* What there is to see of a draw is its colour; or, with no colour attachment, its depth. */
static gboolean
is_seen(const DsEvent *event, const DsOutput *output)
{
  return output->aspect == DS_ASPECT_COLOR ||
         ds_event_get_main_output(event)->aspect != DS_ASPECT_COLOR;
}

static gint64
count_changed(const DsEvent *event, const DsOutput *output)
{
  if (!output->written || (event->images == DS_IMAGES_EXACT && event->pixels_changed == 0))
    return 0;
  return event->images == DS_IMAGES_EXACT ? output->pixels_changed : DS_UNKNOWN;
}

/* More than 0 if any of what there is to see changed, 0 if none did, or DS_UNKNOWN. */
static gint64
count_seen_changes(const DsEvent *event)
{
  gint64 result = event->n_outputs || event->images == DS_IMAGES_EXACT ? 0 : DS_UNKNOWN;

  for (guint i = 0; i < event->n_outputs; i++) {
    const gint64 changed =
        is_seen(event, &event->outputs[i]) ? count_changed(event, &event->outputs[i]) : 0;
    if (changed > 0)
      return changed;
    result = MIN(result, changed);
  }
  return result;
}

/* The causes that leave a pixel as it was although a fragment reached it. */
static void
find_idle_writes(DsInquiry *self, gboolean proved_only)
{
  const DsEvent *event = self->event;
  const DsOutput *output = NULL;

  for (guint i = event->n_outputs; i > 0; i--)
    if (event->outputs[i - 1].written && is_seen(event, &event->outputs[i - 1]))
      output = &event->outputs[i - 1];
  if (!output) {
    const DsOutput *depth = ds_event_find_output(event, "depth"),
                   *stencil = ds_event_find_output(event, "stencil");
    if (event->n_outputs > 0)
      ds_inquiry_add_cause(self, DS_CAUSE_MASKED, TRUE, "%s",
                           (depth && depth->written) || (stencil && stencil->written)
                               ? _("The colour mask or the draw buffers let no colour through. It "
                                   "writes only depth or stencil.")
                               : _("The masks and the draw buffers let nothing through."));
    else if (event->images == DS_IMAGES_EXACT)
      ds_inquiry_add_cause(self, DS_CAUSE_MASKED, TRUE, "%s",
                           _("Its framebuffer has no attachments."));
    return;
  }

  DsValue *target =
      output->aspect == DS_ASPECT_COLOR ? ds_draw_find_target(self->state, output->name) : NULL;
  const DsBlendEffect effect = ds_draw_get_blend_effect(target);
  const char *source = ds_value_get_string(target, "src_rgb") ?: "?",
             *destination = ds_value_get_string(target, "dst_rgb") ?: "?";

  if (effect == DS_BLEND_IGNORES && !proved_only)
    ds_inquiry_add_cause(self, DS_CAUSE_BLENDED_AWAY, TRUE,
                         _("The blend factors, %s and %s, keep the colour that was there."), source,
                         destination);
  if (proved_only || effect == DS_BLEND_IGNORES)
    return;
  if (ds_value_get_boolean(target, "blend", FALSE))
    ds_inquiry_add_cause(self, DS_CAUSE_BLENDED_AWAY, FALSE,
                         _("Blending is on, with %s and %s, so a fragment with no opacity or "
                           "colour leaves the pixel as it was."),
                         source, destination);
  if (ds_draw_count_unmasked(target) < 3)
    ds_inquiry_add_cause(
        self, DS_CAUSE_MASKED, FALSE, "%s",
        _("The colour mask holds back some channels, which may be those that it would change."));
  if (effect != DS_BLEND_KEEPS)
    ds_inquiry_add_cause(self, DS_CAUSE_NO_CHANGE, FALSE, "%s",
                         _("Its fragments may have the very values that the pixels had."));
}

static gboolean
check_submission(DsInquiry *self)
{
  const DsEvent *event = self->event;

  if (ds_value_get_boolean(self->state, "skipped", FALSE))
    ds_inquiry_add_cause(
        self, DS_CAUSE_SKIPPED, TRUE, "%s",
        _("A live edit, an experiment or showing part of the frame kept it from being drawn."));
  else if (event->error && event->pixels_changed <= 0)
    ds_inquiry_add_cause(self, DS_CAUSE_GL_ERROR, TRUE, _("%s raised %s, so GL ignored it."),
                         event->call, event->error);
  else if (event->instances == 0)
    ds_inquiry_add_cause(self, DS_CAUSE_NO_VERTICES, TRUE, "%s", _("Its instance count is 0."));
  else if (event->vertices == 0)
    ds_inquiry_add_cause(self, DS_CAUSE_NO_VERTICES, TRUE, "%s", _("Its vertex count is 0."));
  else if (event->primitives == 0 && event->vertices > 0)
    ds_inquiry_add_cause(self, DS_CAUSE_NO_VERTICES, TRUE,
                         _("Its vertex count, %lld, is too few for %s."),
                         (long long)event->vertices, event->topology ?: "?");
  return self->verdict->causes->len == 0;
}

static DsVisibility
follow_changes(DsInquiry *self)
{
  const DsEvent *event = self->event;
  const DsOutput *last = NULL;

  if (ds_inquiry_check_unused(self))
    return DS_VISIBILITY_INVISIBLE;

  /* One surviving output is enough. The first is the one that explains the verdict. */
  DsVisibility result = DS_VISIBILITY_INVISIBLE;
  for (guint i = 0; i < event->n_outputs && result != DS_VISIBILITY_VISIBLE; i++) {
    const DsOutput *output = &event->outputs[i];
    if (!is_seen(event, output) || count_changed(event, output) <= 0)
      continue;
    const DsVisibility own = ds_inquiry_follow_pixels(self, output, !last);
    result = own == DS_VISIBILITY_INVISIBLE ? result : own;
    last = output;
  }
  if (last && result == DS_VISIBILITY_VISIBLE && self->verdict->causes->len > 0) {
    g_array_set_size(self->verdict->causes, 0);
    ds_inquiry_add_evidence(self, _("What it wrote to %s does last."), last->name);
  }
  return result;
}

static DsVisibility
inquire(DsInquiry *self)
{
  GArray *causes = self->verdict->causes;
  const gint64 passed = ds_draw_get_samples_passed(self->event),
               changed = count_seen_changes(self->event);

  if (changed > 0)
    return follow_changes(self);
  if (!check_submission(self))
    return DS_VISIBILITY_INVISIBLE;
  if (ds_value_get_missing(self->state, NULL)) {
    ds_inquiry_add_evidence(self, _("Its state is not known. %s"),
                            ds_value_get_missing(self->state, NULL));
    return DS_VISIBILITY_UNKNOWN;
  }

  const gboolean wrote_depth = ds_event_find_output(self->event, "depth") &&
                               ds_event_find_output(self->event, "depth")->pixels_changed > 0;
  if (passed == 0 || (passed < 0 && !wrote_depth))
    ds_inquiry_find_rejections(self, passed == 0 || changed == 0);
  find_idle_writes(self, passed == 0 || changed < 0);

  /* It is known to have left no mark, so a lone candidate is the cause. */
  const gboolean no_mark = passed == 0 || changed == 0;
  DsCause *lone = no_mark && causes->len == 1 ? &g_array_index(causes, DsCause, 0) : NULL;
  if (lone && !lone->certain) {
    g_autofree char *detail = lone->detail;
    lone->detail = g_strconcat(detail, " ", _("No other cause fits the evidence."), NULL);
    lone->certain = TRUE;
  }
  ds_inquiry_check_unused(self);
  return no_mark || has_certain_cause(self->verdict) ? DS_VISIBILITY_INVISIBLE
                                                     : DS_VISIBILITY_UNKNOWN;
}

static char *
summarize(const DsVerdict *verdict)
{
  const DsCause *first = verdict->causes->len ? &g_array_index(verdict->causes, DsCause, 0) : NULL;

  if (verdict->visibility == DS_VISIBILITY_VISIBLE)
    return g_strdup(_("This draw changed pixels that last until its target is used."));
  if (verdict->visibility == DS_VISIBILITY_UNKNOWN)
    return g_strdup(first ? _("This draw changed pixels, but may be hidden.")
                          : _("Too little was recorded to tell whether this draw can be seen."));
  if (!first)
    return g_strdup(_("This draw left no mark, and its recorded state does not say why."));
  if (first->certain)
    return g_strdup_printf(_("This draw cannot be seen. %s."), first->title);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "This draw left no mark. The evidence allows %u cause.",
                  "This draw left no mark. The evidence allows %u causes.", verdict->causes->len),
      verdict->causes->len);
}

static int
compare_certainty(gconstpointer a, gconstpointer b)
{
  return ((const DsCause *)b)->certain - ((const DsCause *)a)->certain;
}

static void
clear_cause(gpointer cause)
{
  g_free(((DsCause *)cause)->detail);
}

DsVerdict *
ds_verdict_new(DsCapture *capture, guint event, GCancellable *cancellable, GError **error)
{
  const DsEvent *info = ds_capture_require_event(capture, event, error);

  if (info && info->kind != DS_EVENT_DRAW) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Event %u is not a draw"), event);
    return NULL;
  }
  g_autoptr(DsValue) state = info ? ds_capture_read_state(capture, event, error) : NULL;
  if (!state)
    return NULL;

  g_autoptr(DsVerdict) self = g_new0(DsVerdict, 1);
  DsInquiry inquiry = {capture, info, state, cancellable, self};
  self->event = event;
  self->causes = g_array_new(FALSE, FALSE, sizeof(DsCause));
  g_array_set_clear_func(self->causes, clear_cause);
  self->evidence = g_ptr_array_new_with_free_func(g_free);

  list_measurements(&inquiry);
  self->visibility = inquire(&inquiry);
  g_array_sort(self->causes, compare_certainty);
  self->summary = summarize(self);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

void
ds_verdict_free(DsVerdict *self)
{
  g_array_unref(self->causes);
  g_ptr_array_unref(self->evidence);
  g_free(self->summary);
  g_free(self);
}

const char *
ds_visibility_to_string(DsVisibility visibility)
{
  static const char *const names[] = {"visible", "invisible", "unknown"};
  return names[visibility];
}
