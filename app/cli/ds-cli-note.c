/* drawscope-cli note add, list, reply, edit, resolve and reopen */
#include "app/cli/ds-cli-place.h"
#include "model/review/ds-notes.h"

#define SHORT_ID 8

/* The text is taken as a file name is, byte for byte, whatever the locale. */
#define TEXT_OPTION(text)                                                                          \
  {                                                                                                \
    "text", 0, 0, G_OPTION_ARG_FILENAME, text, N_("What to say"), N_("TEXT")                       \
  }
#define AUTHOR_OPTION(author)                                                                      \
  {                                                                                                \
    "author", 0, 0, G_OPTION_ARG_FILENAME, author, N_("Who says it (default: git’s user.name)"),   \
        N_("NAME")                                                                                 \
  }

static void
add_act(JsonBuilder *json, const char *name, const DsNoteRecord *record, gboolean with_text)
{
  g_autofree char *time = ds_note_format_time(record->created, TRUE);

  ds_json_begin_object(json, name);
  ds_json_string(json, "author", record->author);
  ds_json_string(json, "time", time);
  if (with_text)
    ds_json_string(json, "text", record->text);
  json_builder_end_object(json);
}

static void
add_place(JsonBuilder *json, const DsNote *thread)
{
  const DsAnchor *anchor = thread->anchor;

  ds_json_string(json, "place", ds_anchor_kind_to_string(anchor->kind));
  ds_json_count(json, "run", thread->run ? (gint64)thread->run : DS_UNKNOWN);
  ds_json_count(json, "capture", thread->capture ? (gint64)thread->capture : DS_UNKNOWN);
  ds_json_count(json, "event",
                anchor->event && anchor->kind != DS_ANCHOR_CAPTURE ? (gint64)anchor->event
                                                                   : DS_UNKNOWN);
  if (anchor->kind == DS_ANCHOR_PIXEL || anchor->kind == DS_ANCHOR_REGION) {
    ds_json_int(json, "resource", (gint64)anchor->image.resource);
    ds_json_int(json, "x", anchor->area.x);
    ds_json_int(json, "y", anchor->area.y);
    ds_json_int(json, "width", anchor->area.width);
    ds_json_int(json, "height", anchor->area.height);
  } else if (anchor->kind == DS_ANCHOR_LINE) {
    ds_json_string(json, "shader", ds_stage_get_id(anchor->shader.stage));
    ds_json_int(json, "line", anchor->shader.line);
  } else if (anchor->kind == DS_ANCHOR_CONSTANT) {
    ds_json_string(json, "constant", anchor->constant);
  } else if (anchor->kind == DS_ANCHOR_TIME) {
    ds_json_double(json, "from", anchor->from);
    ds_json_double(json, "to", anchor->to);
  } else if (anchor->kind == DS_ANCHOR_FRAME) {
    ds_json_int(json, "frame", (gint64)anchor->frame);
  }
}

static void
add_note(JsonBuilder *json, const DsNote *note)
{
  g_autofree char *time = ds_note_format_time(note->created, TRUE);

  ds_json_begin_object(json, NULL);
  ds_json_string(json, "id", note->id);
  ds_json_string(json, "author", note->author);
  ds_json_string(json, "text", note->text);
  ds_json_string(json, "time", time);
  ds_json_string(json, "parent", note->thread != note ? note->thread->id : NULL);
  ds_json_boolean(json, "resolved", note->thread->resolution != NULL);
  if (note->thread->resolution)
    add_act(json, "resolution", note->thread->resolution, FALSE);
  add_place(json, note->thread);
  ds_json_begin_array(json, "versions");
  for (guint i = 0; i < note->versions->len; i++)
    add_act(json, NULL, note->versions->pdata[i], TRUE);
  json_builder_end_array(json);
  json_builder_end_object(json);
}

/* Each line of the text is indented, so that none can pass for a heading. */
static void
print_note(const DsNote *note, const char *indent)
{
  g_autofree char *time = ds_note_format_time(note->created, FALSE);
  g_autofree char *author = ds_cli_escape(note->author, FALSE);
  g_autofree char *id = ds_cli_escape(note->id, FALSE);
  g_auto(GStrv) lines = g_strsplit(note->text, "\n", -1);

  ds_cli_print("%s%.*s  %s, %s%s", indent, SHORT_ID, id, author, time,
               note->versions->len > 1 ? _(" (edited)") : "");
  for (gsize i = 0; lines[i]; i++)
    ds_cli_print("%s  | %s", indent, lines[i]);
}

static void
print_thread(const DsNotes *notes, const DsNote *thread, gboolean first)
{
  g_autofree char *described = ds_notes_describe_place(notes, thread);
  g_autofree char *place = ds_cli_escape(described, FALSE);

  ds_cli_print("%s%s%s", first ? "" : "\n", place, thread->resolution ? _(" (resolved)") : "");
  print_note(thread, "  ");
  for (guint i = 0; i < thread->replies->len; i++)
    print_note(thread->replies->pdata[i], "    ");
}

static DsExit
list_notes(DsCli *cli, GError **error)
{
  gboolean only_open = FALSE;
  const GOptionEntry entries[] = {
      {"open", 0, 0, G_OPTION_ARG_NONE, &only_open, N_("Leave out resolved threads"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  g_autoptr(DsNotes) notes = database ? ds_notes_read(DS_SESSION(database), error) : NULL;
  g_autoptr(JsonBuilder) json = json_builder_new();
  guint shown = 0;

  if (!notes)
    return DS_EXIT_ERROR;
  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < notes->threads->len; i++) {
    const DsNote *thread = notes->threads->pdata[i];

    if (only_open && thread->resolution)
      continue;
    if (!cli->json)
      print_thread(notes, thread, shown++ == 0);
    add_note(json, thread);
    for (guint j = 0; j < thread->replies->len; j++)
      add_note(json, thread->replies->pdata[j]);
  }
  if (cli->json)
    ds_json_print(json_builder_end_array(json));
  else if (shown == 0)
    ds_cli_print("%s", only_open ? _("No open notes") : _("No notes"));
  return DS_EXIT_SUCCESS;
}

static gboolean
is_blank(const char *text)
{
  return text[strspn(text, " \t\r\n")] == '\0';
}

/* `text` is NULL for a command that takes none. */
static gboolean
check_words(char **text, char **author, GError **error)
{
  if (text && (!*text || is_blank(*text)))
    ds_cli_fail(error, _("--text is needed, and cannot be empty"));
  else if (*author && is_blank(*author))
    ds_cli_fail(error, _("--author cannot be empty"));
  else if ((text && !g_utf8_validate(*text, -1, NULL)) ||
           (*author && !g_utf8_validate(*author, -1, NULL)))
    ds_cli_fail(error, _("The text and the author must be in UTF-8"));
  else
    return (*author = *author ? *author : ds_note_find_author()) != NULL;
  return FALSE;
}

/* Prints the note that the record makes or changes. */
static DsExit
store(DsCli *cli, DsDatabase *database, const DsNoteRecord *record, GError **error)
{
  if (!ds_note_store_append(DS_NOTE_STORE(database), record, error))
    return DS_EXIT_ERROR;

  g_autoptr(DsNotes) notes = ds_notes_read(DS_SESSION(database), error);
  gboolean is_new = !record->parent || g_str_equal(record->kind, "reply");
  const DsNote *note =
      notes ? ds_notes_find(notes, is_new ? record->id : record->parent, error) : NULL;
  if (!note)
    return DS_EXIT_ERROR;
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    add_note(json, note);
    ds_json_print(json);
  } else {
    print_thread(notes, note->thread, TRUE);
  }
  return DS_EXIT_SUCCESS;
}

static DsExit
begin_thread(DsCli *cli, GError **error)
{
  g_autofree char *text = NULL, *author = NULL;
  const GOptionEntry own[] = {TEXT_OPTION(&text), AUTHOR_OPTION(&author), G_OPTION_ENTRY_NULL};
  g_auto(DsPlaceOptions) place = {0};
  g_autoptr(GArray) entries = ds_place_options_list(&place, own);
  g_autoptr(DsDatabase) database = ds_cli_open(cli, (GOptionEntry *)entries->data, error);

  if (!database || !check_words(&text, &author, error))
    return DS_EXIT_ERROR;

  g_autoptr(DsAnchor) anchor = ds_place_options_resolve(&place, DS_SESSION(database), error);
  g_autoptr(DsNoteRecord) record = anchor ? ds_note_compose(anchor, author, text) : NULL;
  return record ? store(cli, database, record, error) : DS_EXIT_ERROR;
}

static DsExit
add_to_thread(DsCli *cli, GError **error)
{
  const gboolean reply = g_str_has_suffix(cli->name, "reply");
  const gboolean with_text = reply || g_str_has_suffix(cli->name, "edit");
  g_autofree char *text = NULL, *author = NULL;
  const GOptionEntry entries[] = {TEXT_OPTION(&text), AUTHOR_OPTION(&author), G_OPTION_ENTRY_NULL};

  if (!ds_cli_parse(cli, entries + !with_text, 2, 2, error) ||
      !check_words(with_text ? &text : NULL, &author, error))
    return DS_EXIT_ERROR;

  g_autoptr(DsDatabase) database = ds_cli_open_path(cli->arguments[0], error);
  g_autoptr(DsNotes) notes = database ? ds_notes_read(DS_SESSION(database), error) : NULL;
  const DsNote *note = notes ? ds_notes_find(notes, cli->arguments[1], error) : NULL;
  if (!note)
    return DS_EXIT_ERROR;

  g_autoptr(DsNoteRecord) record =
      with_text ? (reply ? ds_note_compose_reply : ds_note_compose_edit)(note, author, text)
                : ds_note_compose_resolution(note, author, g_str_has_suffix(cli->name, "resolve"));
  return store(cli, database, record, error);
}

DsExit
ds_cli_note(DsCli *cli, GError **error)
{
  static const struct {
    const char *name;
    DsCommand *run;
    const char *usage, *summary;
  } verbs[] = {
      {"note add", begin_thread, N_("FILE --text TEXT"), N_("Add a note to a place in a session")},
      {"note list", list_notes, N_("FILE"), N_("List the notes and their replies")},
      {"note reply", add_to_thread, N_("FILE ID --text TEXT"), N_("Reply to a note")},
      {"note edit", add_to_thread, N_("FILE ID --text TEXT"),
       N_("Give a note or a reply new text")},
      {"note resolve", add_to_thread, N_("FILE ID"), N_("Mark a thread as resolved")},
      {"note reopen", add_to_thread, N_("FILE ID"), N_("Open a resolved thread again")},
  };
  char **verb = cli->arguments + (g_strcmp0(cli->arguments[0], "--json") == 0);

  for (gsize i = 0; *verb && i < G_N_ELEMENTS(verbs); i++) {
    if (!g_str_equal(verbs[i].name + strlen("note "), *verb))
      continue;
    g_free(*verb);
    memmove((void *)verb, (void *)(verb + 1), (g_strv_length(verb + 1) + 1) * sizeof *verb);
    cli->name = verbs[i].name;
    cli->usage = _(verbs[i].usage);
    cli->summary = _(verbs[i].summary);
    return verbs[i].run(cli, error);
  }
  if (g_strcmp0(*verb, "--help") != 0 && g_strcmp0(*verb, "-h") != 0)
    return ds_cli_fail(error, _("“note” takes one of add, list, reply, edit, resolve and reopen"));
  ds_cli_print("%s", _("Usage:"));
  for (gsize i = 0; i < G_N_ELEMENTS(verbs); i++)
    ds_cli_print("  drawscope-cli %-12s %-20s %s", verbs[i].name, _(verbs[i].usage),
                 _(verbs[i].summary));
  return DS_EXIT_SUCCESS;
}
