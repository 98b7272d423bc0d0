/* A diagnosis in words, and as JSON. */
#include "config.h"

#include "model/profile/ds-diagnosis.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* clang-format off */
static const struct {
  const char *name, *label, *title;
  const char *advice[3];
} bottlenecks[] = {
  [DS_BOTTLENECK_CPU] = {"cpu", N_("CPU"), N_("The program’s own code"), {
    N_("Run a CPU profiler, such as Sysprof or perf, on the thread that draws."),
    N_("Leave the shaders and meshes alone for now: faster ones would gain little.")}},
  [DS_BOTTLENECK_DRIVER] = {"driver", N_("Driver"), N_("Calls to the driver"), {
    N_("Merge small draws, or instance them. The batch sizes show how many there are."),
    N_("Sort draws by program and texture, and drop the redundant state changes that the advice on a capture lists."),
    N_("Check the counters for uploads and readbacks in every frame.")}},
  [DS_BOTTLENECK_VERTEX] = {"vertex", N_("Vertex"), N_("Vertex processing"), {
    N_("Profile a frame, and look for costly draws that change few pixels."),
    N_("Use coarser meshes in the distance, and cull what is out of view."),
    N_("Move work that is the same for every vertex into a uniform.")}},
  [DS_BOTTLENECK_FRAGMENT] = {"fragment", N_("Fragment"), N_("Fragment shading"), {
    N_("Profile a frame, and group it by program to find the costly shader."),
    N_("Edit that shader in the running program to see what a simpler one gains."),
    N_("Shade fewer fragments: draw from front to back, lay down depth first, or use a smaller target.")}},
  [DS_BOTTLENECK_TEXTURE] = {"texture", N_("Texture"), N_("Texture fetches"), {
    N_("Profile a frame, and group it by texture to find the costly ones."),
    N_("Give large textures mipmaps, and compress or shrink them."),
    N_("Lower the anisotropy, and avoid reads whose coordinates come from other reads.")}},
  [DS_BOTTLENECK_FRAMEBUFFER] = {"framebuffer", N_("Framebuffer"), N_("Filling the framebuffer"), {
    N_("Switch on the overdraw view to see where the layers pile up."),
    N_("Draw fewer or smaller blended layers, and do not blend what is opaque."),
    N_("Use narrower formats or fewer samples, and drop clears and copies that nothing needs.")}},
  [DS_BOTTLENECK_PRESENT] = {"present", N_("Present"), N_("Vsync or a frame cap"), {
    N_("If this is the frame rate that you want, there is nothing to mend."),
    N_("Otherwise turn off vsync and any limit in the program’s settings, and diagnose again to find what would hold it back next.")}},
  [DS_BOTTLENECK_UNCLEAR] = {"unclear", N_("Unclear"), N_("Unclear"), {NULL}},
};

static const struct {
  const char *title, *description;
} trials[DS_N_TRIALS] = {
  [DS_TRIAL_TEXTURES] = {N_("2×2 textures"), N_("Tiny textures, plainly filtered, which are always in the cache")},
  [DS_TRIAL_FLAT_SHADER] = {N_("Flat shader"), N_("One colour in place of every fragment shader and its textures")},
  [DS_TRIAL_SCISSOR] = {N_("1×1 scissor"), N_("No work on pixels at all")},
  [DS_TRIAL_CALLS_ONLY] = {N_("Calls only"), N_("Every draw is made, but of one primitive on one pixel")},
  [DS_TRIAL_NULL_DRAWS] = {N_("Null draws"), N_("No draw reaches the driver")},
  [DS_TRIAL_DELAY] = {N_("Added delay"), N_("Null draws, with a pause in every frame")},
  [DS_TRIAL_NO_BLEND] = {N_("Blending off"), N_("Colours are written without being read")},
  [DS_TRIAL_NO_VSYNC] = {N_("Vsync off"), N_("Presenting does not wait for the display")},
};
/* clang-format on */

const char *
ds_bottleneck_get_name(DsBottleneck bottleneck)
{
  return bottlenecks[bottleneck].name;
}

const char *
ds_bottleneck_get_label(DsBottleneck bottleneck)
{
  return _(bottlenecks[bottleneck].label);
}

const char *
ds_bottleneck_get_title(DsBottleneck bottleneck)
{
  return _(bottlenecks[bottleneck].title);
}

const char *
ds_trial_get_title(DsTrial trial)
{
  return _(trials[trial].title);
}

const char *
ds_trial_get_description(DsTrial trial)
{
  return _(trials[trial].description);
}

gboolean
ds_trial_is_evidence(DsTrial trial)
{
  return trial != DS_TRIAL_DELAY;
}

/* Adding zero turns -0 into 0. */
static double
percent(double fraction)
{
  return round(fraction * 100) + 0.0;
}

char *
ds_format_percent(double fraction)
{
  return isfinite(fraction) ? g_strdup_printf(_("%.0f %%"), percent(fraction)) : g_strdup("–");
}

char *
ds_format_percent_range(const DsEstimate *estimate)
{
  if (!isfinite(estimate->low) || !isfinite(estimate->high))
    return g_strdup("–");
  return g_strdup_printf(_("%.0f to %.0f %%"), percent(estimate->low),
                         percent(MIN(estimate->high, 1)));
}

static void G_GNUC_PRINTF(2, 3) say(GPtrArray *sentences, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

static GStrv
finish(GPtrArray *sentences)
{
  g_ptr_array_add(sentences, NULL);
  return (GStrv)g_ptr_array_free(sentences, FALSE);
}

static double
saving(const DsDiagnosis *self, DsTrial trial)
{
  return percent(MAX(self->gains[trial].value, 0));
}

static void
explain_stage(const DsDiagnosis *self, GPtrArray *sentences)
{
  double textures = saving(self, DS_TRIAL_TEXTURES);
  double shading = saving(self, DS_TRIAL_FLAT_SHADER);
  double pixels = saving(self, DS_TRIAL_SCISSOR);
  double gpu = saving(self, DS_TRIAL_CALLS_ONLY);
  double draws = saving(self, DS_TRIAL_NULL_DRAWS);

  switch (self->leader) {
  case DS_BOTTLENECK_CPU:
    say(sentences,
        _("With no draws at all the frame time falls by only %.0f %%, and most of what is left is "
          "spent outside GL, at work and not waiting."),
        draws);
    break;
  case DS_BOTTLENECK_DRIVER:
    say(sentences,
        _("Draws that leave the GPU nothing to do save %.0f %%, and not making them saves %.0f %%. "
          "The time goes into the calls themselves."),
        gpu, draws);
    break;
  case DS_BOTTLENECK_VERTEX:
    say(sentences,
        _("Drawing no pixels saves %.0f %%, but taking the vertices away as well saves %.0f %%."),
        pixels, gpu);
    break;
  case DS_BOTTLENECK_FRAGMENT:
    say(sentences,
        _("A flat fragment shader saves %.0f %%, while tiny textures save %.0f %%, so it is the "
          "shaders’ own work."),
        shading, textures);
    break;
  case DS_BOTTLENECK_TEXTURE:
    say(sentences,
        _("Tiny textures save %.0f %%, of the %.0f %% that doing without fragment shaders saves."),
        textures, shading);
    break;
  case DS_BOTTLENECK_FRAMEBUFFER:
    say(sentences,
        _("Drawing no pixels saves %.0f %%, but a flat shader only %.0f %%. The rest is "
          "rasterising, testing, blending and clearing."),
        pixels, shading);
    break;
  default:
    say(sentences,
        _("With no draws at all the frame time falls by only %.0f %%, and most of what is left is "
          "spent asleep or presenting."),
        draws);
  }
}

static void
compare_stages(const DsDiagnosis *self, GPtrArray *sentences)
{
  g_autofree char *first = ds_format_percent_range(&self->shares[self->leader]);
  g_autofree char *second = ds_format_percent_range(&self->shares[self->runner_up]);

  say(sentences, _("The largest share of the frame is “%s”, at %s, and the next is “%s”, at %s."),
      ds_bottleneck_get_title(self->leader), first, ds_bottleneck_get_title(self->runner_up),
      second);
}

GStrv
ds_diagnosis_get_reasoning(const DsDiagnosis *self)
{
  GPtrArray *sentences = g_ptr_array_new();

  switch (self->grounds) {
  case DS_GROUNDS_LARGEST_SHARE:
    explain_stage(self, sentences);
    compare_stages(self, sentences);
    break;
  case DS_GROUNDS_VSYNC:
    say(sentences, _("Turning vsync off saves %.0f %%, so the program waits for the display."),
        percent(self->gains[DS_TRIAL_NO_VSYNC].value));
    break;
  case DS_GROUNDS_FRAME_CAP:
    say(sentences,
        _("With no draws at all the frame rate stays as it is, though the program is then idle for "
          "%.0f %% of each frame. Something holds it to that rate."),
        percent(MIN(self->slack.value, 1)));
    break;
  case DS_GROUNDS_TOO_FEW_ROUNDS:
    say(sentences,
        ngettext("Only %u round of the experiments was finished, and a verdict takes %u.",
                 "Only %u rounds of the experiments were finished, and a verdict takes %u.",
                 self->rounds),
        self->rounds, DS_DIAGNOSIS_MIN_ROUNDS);
    break;
  case DS_GROUNDS_BALANCED:
    say(sentences, _("No one stage holds the frame back: the time is spread over several."));
    compare_stages(self, sentences);
    break;
  case DS_GROUNDS_NOISE:
    say(sentences, _("The times vary too much to tell the stages apart."));
    compare_stages(self, sentences);
    break;
  case DS_GROUNDS_SHORTFALL:
    compare_stages(self, sentences);
    say(sentences, _("But the first may hold the time of a stage that could not be removed."));
    break;
  }
  for (DsTrial trial = 0; trial < DS_N_TRIALS; trial++)
    if (self->shortfalls[trial] && *self->shortfalls[trial])
      say(sentences, _("%s: %s"), ds_trial_get_title(trial), _(self->shortfalls[trial]));
  return finish(sentences);
}

GStrv
ds_diagnosis_get_advice(const DsDiagnosis *self)
{
  GPtrArray *sentences = g_ptr_array_new();
  const char *const *advice = bottlenecks[self->bottleneck].advice;

  for (guint i = 0; i < G_N_ELEMENTS(bottlenecks[0].advice) && advice[i]; i++)
    say(sentences, "%s", _(advice[i]));
  if (self->grounds == DS_GROUNDS_TOO_FEW_ROUNDS)
    say(sentences, _("Keep the program drawing for longer, or make its window smaller."));
  if (self->grounds == DS_GROUNDS_NOISE)
    say(sentences, _("Stop other work on the machine, hold the scene still, and diagnose again."));
  if (self->grounds > DS_GROUNDS_TOO_FEW_ROUNDS)
    say(sentences, _("Profile a frame: one pass or draw may stand out where no stage does."));
  if (self->grounds == DS_GROUNDS_BALANCED && self->leader != DS_BOTTLENECK_PRESENT)
    say(sentences, "%s", _(bottlenecks[self->leader].advice[1]));
  return finish(sentences);
}

static void
add_estimate(JsonBuilder *json, const char *name, const DsEstimate *estimate)
{
  ds_json_figure(json, name, estimate->value);
  ds_json_figure(json, "low", estimate->low);
  ds_json_figure(json, "high", estimate->high);
}

static void
add_sentences(JsonBuilder *json, const char *name, GStrv sentences)
{
  ds_json_begin_array(json, name);
  for (GStrv sentence = sentences; *sentence; sentence++)
    ds_json_string(json, NULL, *sentence);
  json_builder_end_array(json);
  g_strfreev(sentences);
}

void
ds_diagnosis_to_json(const DsDiagnosis *self, JsonBuilder *json)
{
  ds_json_string(json, "bottleneck", ds_bottleneck_get_name(self->bottleneck));
  ds_json_begin_array(json, "evidence");
  for (DsTrial trial = 0; trial < DS_N_TRIALS; trial++) {
    if (!ds_trial_is_evidence(trial))
      continue;
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "experiment", ds_trial_names[trial]);
    add_estimate(json, "gain", &self->gains[trial]);
    ds_json_figure(json, "baseline_ms", self->baseline_ms[trial]);
    ds_json_figure(json, "frame_ms", self->trial_ms[trial]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);

  ds_json_begin_array(json, "stages");
  for (DsBottleneck stage = 0; stage < DS_N_SHARES; stage++) {
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "stage", ds_bottleneck_get_name(stage));
    add_estimate(json, "share", &self->shares[stage]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);

  add_sentences(json, "reasoning", ds_diagnosis_get_reasoning(self));
  add_sentences(json, "advice", ds_diagnosis_get_advice(self));
  ds_json_double(json, "confidence", 0.95);
  ds_json_figure(json, "frame_ms", self->frame_ms.value);
  ds_json_int(json, "rounds", self->rounds);
  ds_json_int(json, "run", self->run);
  ds_json_int(json, "first_frame", (gint64)self->first_frame);
  ds_json_int(json, "last_frame", (gint64)self->last_frame);
  ds_json_figure(json, "seconds", self->seconds);
}
