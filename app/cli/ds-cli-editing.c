#include "app/cli/ds-cli-editing.h"

#include "model/ds-pipeline.h"
#include "model/edits/ds-compile-log.h"
#include "model/edits/ds-edit-history.h"

#define MAX_FRAME (G_MAXINT32 - 2)
#define MAX_SOURCE_BYTES (512 << 10)
#define EDIT_REQUEST 1
#define REVERT_REQUEST 2

static const char *const option_names[DS_N_EDIT_KINDS] = {"--edit-shader", "--edit-constant",
                                                          "--edit-state", "--hide-draw"};

void
ds_edit_options_clear(DsEditOptions *options)
{
  g_strfreev(options->shaders);
  g_strfreev(options->constants);
  g_strfreev(options->settings);
  g_strfreev(options->hidden);
  g_free(options->frame);
  g_free(options->revert_frame);
  g_free(options->scope);
  g_clear_pointer(&options->edits, g_ptr_array_unref);
}

/* The second shader object of a stage is "fragment.2". */
static gboolean
read_shader(DsEdit *edit, const char *path, GError **error)
{
  static const char *const stages[] = {
      "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", NULL};
  char *dot = strchr(edit->name, '.');
  guint64 piece = 1;
  gsize size = 0;

  if (dot)
    *dot = '\0';
  g_clear_pointer(&edit->text, g_free);
  if (!ds_cli_parse_choice("--edit-shader", edit->name, stages, error) ||
      !ds_cli_parse_number("--edit-shader", dot ? dot + 1 : NULL, 1, G_MAXINT, &piece, error) ||
      !g_file_get_contents(path, &edit->text, &size, error))
    return FALSE;
  edit->piece = (guint)piece - 1;
  if (size > 0 && size <= MAX_SOURCE_BYTES && strlen(edit->text) == size)
    return TRUE;
  ds_cli_fail(error, _("“%s” is not shader source: it is empty, binary, or larger than 512 KiB"),
              path);
  return FALSE;
}

static DsEdit *
parse_edit(DsEditKind kind, const char *given, guint64 frame, GError **error)
{
  g_autofree char *text = g_strdup(given);
  char *name = kind == DS_EDIT_HIDE ? NULL : strchr(text, ':');
  char *value = name ? strchr(name, '=') : NULL;
  guint64 event = 0;

  if (kind != DS_EDIT_HIDE && !value) {
    ds_cli_fail(error, _("%s takes %s, not “%s”"), option_names[kind],
                kind == DS_EDIT_SHADER ? _("EVENT:STAGE=FILE") : _("EVENT:NAME=VALUE"), given);
    return NULL;
  }
  if (value)
    *name++ = *value++ = '\0';
  if (!ds_cli_parse_number(option_names[kind], text, 1, G_MAXINT, &event, error))
    return NULL;

  g_autoptr(DsEdit) edit =
      ds_edit_new(kind, frame, (guint)event, name, kind == DS_EDIT_STATE ? value : NULL);
  if ((kind == DS_EDIT_SHADER && !read_shader(edit, value, error)) ||
      (kind == DS_EDIT_CONSTANT && !ds_edit_set_numbers(edit, value, error)) ||
      (kind == DS_EDIT_STATE && !ds_edit_check_setting(edit, error)))
    return NULL;
  return g_steal_pointer(&edit);
}

static gboolean
parse_edits(DsEditOptions *options, guint64 frame, GError **error)
{
  static const char *const scopes[] = {"draw", "program", NULL};
  const GStrv given[DS_N_EDIT_KINDS] = {options->shaders, options->constants, options->settings,
                                        options->hidden};

  options->edits = ds_edit_array_new();
  if (!ds_cli_parse_choice("--edit-scope", options->scope, scopes, error))
    return FALSE;
  for (DsEditKind kind = DS_EDIT_SHADER; kind < DS_N_EDIT_KINDS; kind++) {
    for (GStrv text = given[kind]; text && *text; text++) {
      DsEdit *edit = parse_edit(kind, *text, frame, error);
      if (!edit)
        return FALSE;
      edit->whole_program |= g_strcmp0(options->scope, "program") == 0;
      g_ptr_array_add(options->edits, edit);
    }
  }
  return TRUE;
}

static void
add_frame(GStrv *frames, guint64 frame)
{
  guint count = *frames ? g_strv_length(*frames) : 0;

  *frames = g_renew(char *, *frames, count + 2);
  (*frames)[count] = g_strdup_printf("%" G_GUINT64_FORMAT, frame);
  (*frames)[count + 1] = NULL;
}

gboolean
ds_edit_options_parse(DsEditOptions *options, GPtrArray *controls, GStrv *frames, GError **error)
{
  guint64 frame = 0, revert = 0;

  if (!ds_cli_parse_number("--edit-frame", options->frame, 1, MAX_FRAME, &frame, error) ||
      !ds_cli_parse_number("--revert-frame", options->revert_frame, frame + 2, G_MAXINT32, &revert,
                           error) ||
      !parse_edits(options, frame, error))
    return FALSE;
  if (!frame && !revert && !options->scope && options->edits->len == 0)
    return TRUE;
  if (!frame || options->edits->len == 0) {
    ds_cli_fail(error, _("Editing needs --edit-frame, and at least one of --edit-shader, "
                         "--edit-constant, --edit-state and --hide-draw"));
    return FALSE;
  }

  add_frame(frames, frame);
  add_frame(frames, frame + 1);
  g_ptr_array_add(controls, ds_edit_request_encode(&(DsEditRequest){
                                .number = EDIT_REQUEST, .start = frame, .edits = options->edits}));
  if (revert) {
    add_frame(frames, revert);
    g_ptr_array_add(controls,
                    ds_edit_request_encode(&(DsEditRequest){
                        .number = REVERT_REQUEST, .start = revert, .revert = DS_ALL_EDITS}));
  }
  return TRUE;
}

static void
print_log(const DsEditOptions *options, const DsEditAnswer *answer)
{
  const DsEdit *refused = answer->refused;

  for (guint i = 0; options->shaders && options->shaders[i]; i++) {
    const DsEdit *edit = options->edits->pdata[i];
    if (edit->event != refused->event || edit->piece != refused->piece ||
        !g_str_equal(edit->name, refused->name))
      continue;

    const char *path = strchr(options->shaders[i], '=') + 1;
    g_autoptr(GArray) messages = ds_compile_log_parse(answer->log, edit->text);
    for (guint k = 0; k < messages->len; k++) {
      const DsCompileMessage *message = &g_array_index(messages, DsCompileMessage, k);
      g_autofree char *place =
          message->line ? g_strdup_printf("%s:%u", path, message->line) : g_strdup(path);
      ds_cli_warn("%s: %s: %s", place, message->is_warning ? _("warning") : _("error"),
                  message->text);
    }
  }
}

static void
print_caveats(const DsEditAnswer *answer)
{
  for (guint i = 0; i < answer->active->len; i++) {
    g_autofree char *caveat = ds_edit_describe_caveat(answer->active->pdata[i]);
    if (caveat)
      ds_cli_warn("%s", caveat);
  }
}

gboolean
ds_edit_options_check(const DsEditOptions *options, DsSession *session, guint first_run,
                      GError **error)
{
  const DsEditAnswer *refusal = NULL;

  if (options->edits->len == 0)
    return TRUE;
  g_autoptr(DsEditHistory) history = ds_edit_history_read(session, error);
  if (!history)
    return FALSE;

  /* Of a program's several processes, it is enough that one took them. */
  for (guint i = 0; i < history->answers->len; i++) {
    const DsEditAnswer *answer = history->answers->pdata[i];
    if (answer->run < first_run || answer->request != EDIT_REQUEST)
      continue;
    if (answer->outcome == DS_OUTCOME_APPLIED) {
      print_caveats(answer);
      return TRUE;
    }
    refusal = answer;
  }

  if (!refusal || !refusal->refused) {
    ds_cli_fail(error, _("The edits were not made: %s"),
                refusal ? refusal->reason : _("The recording ended first."));
    return FALSE;
  }
  print_log(options, refusal);
  ds_cli_fail(error, _("The edits were not made, because of %s %u%s%s: %s"),
              option_names[refusal->refused->kind], refusal->refused->event,
              *refusal->refused->name ? ":" : "", refusal->refused->name, refusal->reason);
  return FALSE;
}
