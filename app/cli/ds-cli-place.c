#include "app/cli/ds-cli-place.h"

#include "model/ds-constants.h"
#include "model/ds-image.h"

GArray *
ds_place_options_list(DsPlaceOptions *self, const GOptionEntry *own)
{
  /* clang-format off */
  const GOptionEntry shared[] = {
    {"capture", 0, 0, G_OPTION_ARG_STRING, &self->capture, N_("A capture; the one that the event is in (default: the last)"), "K"},
    {"event", 0, 0, G_OPTION_ARG_STRING, &self->event, N_("An event’s number, or “last”"), "N"},
    {"at", 0, 0, G_OPTION_ARG_STRING, &self->at, N_("A pixel or a region, from the top left"), N_("X,Y[,WIDTH,HEIGHT]")},
    {"attachment", 0, 0, G_OPTION_ARG_STRING, &self->attachment, N_("The output on view: color0 (the default), color1…, depth or stencil"), N_("NAME")},
    {"texture", 0, 0, G_OPTION_ARG_STRING, &self->texture, N_("Or the texture on a unit"), N_("UNIT")},
    {"line", 0, 0, G_OPTION_ARG_STRING, &self->line, N_("A line of one of the event’s shaders"), "N"},
    {"shader", 0, 0, G_OPTION_ARG_STRING, &self->shader, N_("That shader’s stage (default: fragment)"), N_("STAGE")},
    {"constant", 0, 0, G_OPTION_ARG_STRING, &self->constant, N_("One of the event’s uniforms"), N_("NAME")},
    {"time", 0, 0, G_OPTION_ARG_STRING, &self->time, N_("A range of seconds in a run"), N_("FROM-TO")},
    {"run", 0, 0, G_OPTION_ARG_STRING, &self->run, N_("That run (default: the last capture’s)"), "R"},
  };
  /* clang-format on */
  GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));

  for (; own && own->long_name; own++)
    g_array_append_vals(entries, own, 1);
  return g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
}

void
ds_place_options_clear(DsPlaceOptions *self)
{
  char *texts[] = {self->capture, self->event, self->at,       self->attachment, self->texture,
                   self->shader,  self->line,  self->constant, self->time,       self->run};

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
}

static DsAnchor *
resolve_time(const DsPlaceOptions *self, DsSession *session, GError **error)
{
  guint64 number = 0;
  if (!ds_cli_parse_number("--run", self->run, 1, G_MAXUINT, &number, error))
    return NULL;
  g_autoptr(DsRunInfo) run = ds_session_get_run(session, (guint)number, error);
  if (!run)
    return NULL;

  char *dash = NULL, *end = NULL;
  double from = g_ascii_strtod(self->time, &dash);
  double to = *dash == '-' ? g_ascii_strtod(dash + 1, &end) : -1;
  if (dash == self->time || !end || *end != '\0' || !(from >= 0 && from < to)) {
    ds_cli_fail(error, _("--time takes a range of seconds, as in 1.5-4; not “%s”"), self->time);
    return NULL;
  }
  if (from >= run->seconds || run->surfaces->len == 0) {
    ds_cli_fail(error, _("Run %u has no frames after %g seconds"), run->number, from);
    return NULL;
  }

  DsAnchor *anchor = ds_anchor_new(DS_ANCHOR_TIME);
  anchor->run = g_strdup(run->uuid);
  anchor->surface = g_array_index(run->surfaces, DsSurfaceInfo, 0).surface;
  anchor->from = from;
  anchor->to = MIN(to, run->seconds);
  return anchor;
}

static gboolean
select_event(const DsPlaceOptions *self, DsSelection *selection, GError **error)
{
  DsCapture *capture = ds_selection_get_capture(selection);
  guint64 number = ds_capture_get_n_events(capture), unit = 0;

  if (g_strcmp0(self->event, "last") != 0 &&
      !ds_cli_parse_number("--event", self->event, 1, G_MAXUINT, &number, error))
    return FALSE;
  if (number == 0 && !self->event && !self->at)
    return TRUE;

  const DsEvent *event = ds_capture_require_event(capture, (guint)number, error);
  if (!event || !ds_cli_parse_number("--texture", self->texture, 0, G_MAXINT, &unit, error))
    return FALSE;
  if (self->texture && !ds_event_find_texture(event, (int)unit)) {
    ds_cli_fail(error, _("Event %u samples no texture on unit %s"), event->number, self->texture);
    return FALSE;
  }
  if (self->attachment && !ds_event_find_output(event, self->attachment)) {
    ds_cli_fail(error, _("Event %u has no attachment “%s”"), event->number, self->attachment);
    return FALSE;
  }

  DsView view = {.kind = self->texture ? DS_VIEW_INPUT : DS_VIEW_OUTPUT, .unit = (int)unit};
  g_strlcpy(view.output, self->attachment ? self->attachment : "", sizeof view.output);
  ds_selection_set_event(selection, event->number);
  ds_selection_set_view(selection, &view);
  return TRUE;
}

static gboolean
resolve_area(DsAnchor *anchor, const char *text, DsSelection *selection, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);
  const guint count = g_strv_length(parts);
  gboolean valid = count == 2 || count == 4;
  guint64 n[4] = {0, 0, 1, 1};
  guint width = 0, height = 0;

  for (guint i = 0; valid && i < count; i++)
    valid = g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, i >= 2, G_MAXINT, &n[i], NULL);
  if (!valid) {
    ds_cli_fail(error,
                _("--at takes a pixel, as in 10,20, or a region, as in 10,20,64,48; not “%s”"),
                text);
    return FALSE;
  }
  if (!ds_selection_get_image(selection, &anchor->image)) {
    ds_cli_fail(error, _("Event %u has no attachments"), anchor->event);
    return FALSE;
  }
  if (!ds_image_query(ds_selection_get_capture(selection), &anchor->image, &width, &height, NULL,
                      error))
    return FALSE;
  if (n[0] + n[2] > width || n[1] + n[3] > height) {
    ds_cli_fail(error, _("%s is not within the image, which is %u×%u"), text, width, height);
    return FALSE;
  }
  anchor->kind = count == 4 ? DS_ANCHOR_REGION : DS_ANCHOR_PIXEL;
  anchor->area = (DsRect){(int)n[0], (int)n[1], (int)n[2], (int)n[3]};
  return TRUE;
}

static gboolean
resolve_line(DsAnchor *anchor, const DsPlaceOptions *self, DsCapture *capture, GError **error)
{
  const char *stage = self->shader ? self->shader : "fragment";
  g_autoptr(DsValue) state = ds_capture_read_state(capture, anchor->event, error);
  DsShaderLine *shader = &anchor->shader;
  guint64 line = 0;

  if (!state)
    return FALSE;
  shader->stage = ds_stage_from_id(stage);
  shader->program = ds_capture_get_event(capture, anchor->event)->program;

  const char *source = shader->stage < DS_N_STAGES
                           ? ds_shader_line_find_source(shader, state, &shader->program)
                           : NULL;
  if (!source) {
    ds_cli_fail(error, _("Event %u has no source for a shader of the stage “%s”"), anchor->event,
                stage);
    return FALSE;
  }
  g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
  if (!ds_cli_parse_number("--line", self->line, 1, MAX(g_strv_length(lines), 1), &line, error))
    return FALSE;
  anchor->kind = DS_ANCHOR_LINE;
  shader->line = (guint)line;
  return TRUE;
}

static gboolean
resolve_constant(DsAnchor *anchor, const char *name, DsCapture *capture, GError **error)
{
  g_autoptr(DsConstant) root = ds_constants_read(capture, anchor->event, error);
  const DsConstant *constant = root ? ds_constant_lookup(root, name) : NULL;

  if (root && !constant)
    ds_cli_fail(error, _("Event %u has no uniform “%s”"), anchor->event, name);
  if (!constant)
    return FALSE;
  anchor->kind = DS_ANCHOR_CONSTANT;
  anchor->constant = g_strdup(constant->path);
  return TRUE;
}

/* NULL if the options go together. */
static const char *
find_conflict(const DsPlaceOptions *self)
{
  if (!!self->at + !!self->line + !!self->constant + !!self->time > 1)
    return _("Give only one of --at, --line, --constant and --time");
  if (self->time && (self->capture || self->event || self->attachment || self->texture))
    return _("--time is a place in a run, not in a capture; choose the run with --run");
  if (self->attachment && self->texture)
    return _("Give only one of --attachment and --texture");
  if (self->run && !self->time)
    return _("--run needs --time");
  if (self->shader && !self->line)
    return _("--shader needs --line");
  if (!self->event && (self->line || self->constant || self->texture))
    return _("--event is needed: a number from “events”, or “last”");
  return NULL;
}

DsAnchor *
ds_place_options_resolve(const DsPlaceOptions *self, DsSession *session, GError **error)
{
  guint64 number = 0;

  if (find_conflict(self)) {
    ds_cli_fail(error, "%s", find_conflict(self));
    return NULL;
  }
  if (self->time)
    return resolve_time(self, session, error);
  if (!self->capture && !self->event && !self->at && !self->attachment)
    return ds_anchor_new(DS_ANCHOR_SESSION);
  if (!ds_cli_parse_number("--capture", self->capture, 1, G_MAXUINT, &number, error))
    return NULL;

  g_autoptr(DsCapture) capture = ds_capture_load(session, (guint)number, error);
  g_autoptr(DsRunInfo) run =
      capture ? ds_session_get_run(session, ds_capture_get_info(capture)->run, error) : NULL;
  g_autoptr(DsSelection) selection = ds_selection_new();
  ds_selection_set_capture(selection, capture);
  if (!run || !select_event(self, selection, error))
    return NULL;

  g_autoptr(DsAnchor) anchor = ds_anchor_new_from_selection(
      self->event ? DS_ANCHOR_EVENT : DS_ANCHOR_CAPTURE, selection, run->uuid);
  if ((self->at && !resolve_area(anchor, self->at, selection, error)) ||
      (self->line && !resolve_line(anchor, self, capture, error)) ||
      (self->constant && !resolve_constant(anchor, self->constant, capture, error)))
    return NULL;
  return g_steal_pointer(&anchor);
}

DsExit
ds_cli_link(DsCli *cli, GError **error)
{
  g_auto(DsPlaceOptions) options = {0};
  g_autoptr(GArray) entries = ds_place_options_list(&options, NULL);
  g_autoptr(DsDatabase) database = ds_cli_open(cli, (GOptionEntry *)entries->data, error);
  g_autoptr(DsAnchor) anchor =
      database ? ds_place_options_resolve(&options, DS_SESSION(database), error) : NULL;

  if (!anchor)
    return DS_EXIT_ERROR;

  g_autofree char *reference = ds_reference_format(ds_database_get_path(database), anchor);
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "reference", reference);
    ds_json_print(json_builder_end_object(json));
  } else {
    ds_cli_print("%s", reference);
  }
  return DS_EXIT_SUCCESS;
}
