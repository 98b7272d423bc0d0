#include "app/cli/ds-cli-reading.h"

#include "db/review/ds-database-review.h"
#include "model/ds-output-file.h"

/* A listing is built in memory before it is printed. */
#define MAX_ROWS 500000U

typedef struct {
  char *capture, *event, *attachment, *texture, *resource, *aspect, *level, *layer, *sample, *at;
  gboolean before;
} Options;

static void
options_clear(Options *options)
{
  char *texts[] = {options->capture,  options->event,  options->attachment, options->texture,
                   options->resource, options->aspect, options->level,      options->layer,
                   options->sample,   options->at};
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static GArray *
list_entries(Options *options, DsReadFlags flags, const GOptionEntry *own)
{
  /* clang-format off */
  const struct {
    DsReadFlags needs;
    GOptionEntry entry;
  } shared[] = {
    {0, {"capture", 0, 0, G_OPTION_ARG_STRING, &options->capture, N_("The capture (default: the last)"), "K"}},
    {DS_READ_OPTIONAL_EVENT | DS_READ_EVENT | DS_READ_IMAGE, {"event", 0, 0, G_OPTION_ARG_STRING, &options->event, N_("The event’s number, or “last”"), "N"}},
    {DS_READ_IMAGE, {"attachment", 0, 0, G_OPTION_ARG_STRING, &options->attachment, N_("An output: color0 (the default), color1…, depth, stencil, image0… or texture"), N_("NAME")}},
    {DS_READ_IMAGE, {"texture", 0, 0, G_OPTION_ARG_STRING, &options->texture, N_("The texture on a unit, as the event sampled it"), N_("UNIT")}},
    {DS_READ_IMAGE, {"resource", 0, 0, G_OPTION_ARG_STRING, &options->resource, N_("Any image, by the serial that “resources” lists"), N_("SERIAL")}},
    {DS_READ_IMAGE, {"aspect", 0, 0, G_OPTION_ARG_STRING, &options->aspect, N_("color, depth or stencil, of a texture or resource"), N_("ASPECT")}},
    {DS_READ_IMAGE, {"level", 0, 0, G_OPTION_ARG_STRING, &options->level, N_("The mip level"), "N"}},
    {DS_READ_IMAGE, {"layer", 0, 0, G_OPTION_ARG_STRING, &options->layer, N_("The array layer, cube face or slice"), "N"}},
    {DS_READ_IMAGE, {"sample", 0, 0, G_OPTION_ARG_STRING, &options->sample, N_("One sample of a multisampled image"), "N"}},
    {DS_READ_IMAGE, {"before", 0, 0, G_OPTION_ARG_NONE, &options->before, N_("As the event found it, not as it left it"), NULL}},
    {DS_READ_PIXEL, {"at", 0, 0, G_OPTION_ARG_STRING, &options->at, N_("The pixel, from the top left"), "X,Y"}},
  };
  /* clang-format on */
  GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));

  for (guint i = 0; i < G_N_ELEMENTS(shared); i++)
    if (!shared[i].needs || shared[i].needs & flags)
      g_array_append_val(entries, shared[i].entry);
  for (; own && own->long_name; own++)
    g_array_append_vals(entries, own, 1);
  return entries;
}

static gboolean
choose_event(DsReading *self, const Options *options, DsReadFlags flags, GError **error)
{
  guint64 number = ds_capture_get_n_events(self->capture);

  if (!options->event && flags & DS_READ_EVENT) {
    ds_cli_fail(error, _("--event is needed: a number from “events”, or “last”"));
    return FALSE;
  }
  if (!options->event && !(flags & DS_READ_IMAGE))
    return TRUE;
  if (options->event && !g_str_equal(options->event, "last") &&
      !g_ascii_string_to_unsigned(options->event, 10, 0, G_MAXUINT, &number, NULL)) {
    ds_cli_fail(error, _("--event takes a number or “last”, not “%s”"), options->event);
    return FALSE;
  }
  self->event = ds_capture_require_event(self->capture, (guint)number, error);
  return self->event != NULL;
}

static gboolean
choose_attachment(DsReading *self, const char *name, GError **error)
{
  const DsEvent *event = self->event;
  const DsEvent pass = {.outputs = event->pass->targets, .n_outputs = event->pass->n_targets};
  const DsOutput *output = ds_event_find_output(event, name);

  /* An upload or a readback leaves the pass's targets as they were. */
  if (!output && event->kind != DS_EVENT_DRAW)
    output = ds_event_find_output(&pass, name);
  if (output) {
    self->image = ds_output_get_image(output, event->number);
    return TRUE;
  }

  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < event->n_outputs; i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "", event->outputs[i].name);
  if (names->len > 0)
    ds_cli_fail(error, _("Event %u has no attachment “%s”; it has %s"), event->number, name,
                names->str);
  else if (event->images_reason)
    ds_cli_fail(error, _("Event %u has no recorded images: %s"), event->number,
                event->images_reason);
  else
    ds_cli_fail(error, _("Event %u has no attachments"), event->number);
  return FALSE;
}

static gboolean
choose_texture(DsReading *self, const char *text, GError **error)
{
  guint64 unit = 0;
  if (!ds_cli_parse_number("--texture", text, 0, G_MAXINT, &unit, error))
    return FALSE;

  const DsInput *input = ds_event_find_texture(self->event, (int)unit);
  if (!input) {
    ds_cli_fail(error, _("Event %u samples no texture on unit %s"), self->event->number, text);
    return FALSE;
  }
  self->image = ds_input_get_image(input, self->event->number);

  g_autoptr(DsValue) state = ds_capture_read_state(self->capture, self->event->number, NULL);
  DsValue *textures = ds_value_lookup(state, "textures");
  for (guint i = 0; i < ds_value_get_n_children(textures); i++) {
    DsValue *texture = ds_value_get_child(textures, i);
    if (ds_value_get_int(texture, "unit", -1) == (gint64)unit &&
        ds_value_get_boolean(texture, "complete", TRUE))
      self->image.level = (guint)ds_value_get_int(texture, "parameters.base_level", 0);
  }
  return TRUE;
}

static gboolean
choose_resource(DsReading *self, const char *text, GError **error)
{
  guint64 serial = 0;
  if (!ds_cli_parse_number("--resource", text, 1, G_MAXUINT64, &serial, error))
    return FALSE;
  if (!ds_capture_lookup_resource(self->capture, serial)) {
    ds_cli_fail(error, _("The capture has no resource with the serial %s"), text);
    return FALSE;
  }
  self->image = ds_capture_get_resource_image(self->capture, serial, self->event->number);
  return TRUE;
}

static gboolean
choose_image(DsReading *self, const Options *options, GError **error)
{
  static const char *const aspects[] = {"color", "depth", "stencil", NULL};
  DsImageRef *image = &self->image;

  if (!!options->attachment + !!options->texture + !!options->resource > 1) {
    ds_cli_fail(error, _("Give only one of --attachment, --texture and --resource"));
    return FALSE;
  }
  if (!(options->texture    ? choose_texture(self, options->texture, error)
        : options->resource ? choose_resource(self, options->resource, error)
                            : choose_attachment(self, options->attachment ?: "color0", error)))
    return FALSE;

  guint64 level = image->level, layer = image->layer, sample = 0;
  if (!ds_cli_parse_choice("--aspect", options->aspect, aspects, error) ||
      !ds_cli_parse_number("--level", options->level, 0, 31, &level, error) ||
      !ds_cli_parse_number("--layer", options->layer, 0, G_MAXINT, &layer, error) ||
      !ds_cli_parse_number("--sample", options->sample, 0, 1023, &sample, error))
    return FALSE;
  image->aspect = options->aspect ? ds_aspect_from_string(options->aspect) : image->aspect;
  image->level = (guint)level;
  image->layer = (guint)layer;
  image->sample = options->sample ? (int)sample : -1;
  image->after &= !options->before;
  return TRUE;
}

static gboolean
choose_pixel(DsReading *self, const char *text, GError **error)
{
  if (!text)
    ds_cli_fail(error, _("--at X,Y is needed"));
  return text && ds_cli_parse_pixel(text, &self->x, &self->y, error);
}

gboolean
ds_reading_open(DsReading *self, DsCli *cli, DsReadFlags flags, const GOptionEntry *entries,
                GError **error)
{
  g_auto(Options) options = {0};
  g_autoptr(GArray) all = list_entries(&options, flags, entries);
  g_autoptr(DsDatabase) database = ds_cli_open(cli, (GOptionEntry *)all->data, error);
  guint64 capture = 0;

  if (!database ||
      !ds_cli_parse_number("--capture", options.capture, 1, G_MAXUINT, &capture, error))
    return FALSE;
  self->capture = ds_capture_load(DS_SESSION(database), (guint)capture, error);
  return self->capture && choose_event(self, &options, flags, error) &&
         (!(flags & DS_READ_IMAGE) || choose_image(self, &options, error)) &&
         (!(flags & DS_READ_PIXEL) || choose_pixel(self, options.at, error));
}

void
ds_reading_clear(DsReading *self)
{
  g_clear_object(&self->capture);
}

DsImage *
ds_cli_require_exact(DsImage *image, GError **error)
{
  if (image && image->stale) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE, image->note);
    g_clear_pointer(&image, ds_image_unref);
  }
  return image;
}

gboolean
ds_cli_save_bytes(DsSession *session, GBytes *bytes, const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);

  return ds_database_check_output(DS_DATABASE(session), path, error) &&
         ds_output_file_save(file, bytes, error);
}

gboolean
ds_cli_parse_rows(const char *text, guint count, guint *first, guint *end, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(text ? text : "", "-", 2);
  guint64 from = 0, to = G_MAXUINT - 1;

  if (text && (!parts[0] || !g_ascii_string_to_unsigned(parts[0], 10, 0, to, &from, NULL) ||
               !g_ascii_string_to_unsigned(parts[parts[1] != NULL], 10, from, to, &to, NULL))) {
    ds_cli_fail(error, _("--rows takes a row or a range, as in 0-99; not “%s”"), text);
    return FALSE;
  }
  *first = (guint)MIN(from, count);
  *end = (guint)MIN(to + 1, count);
  if (*end - *first > MAX_ROWS) {
    ds_cli_fail(error, _("There are %u rows; choose at most %u with --rows"), count, MAX_ROWS);
    return FALSE;
  }
  return TRUE;
}
