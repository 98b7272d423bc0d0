#include "config.h"

#include "views/ds-console-lines.h"

#include <glib/gi18n.h>
#include <math.h>

#define CHUNK 2000
#define MAX_CHUNKS 1000

struct _DsConsoleReader {
  DsSession *session;
  gint64 last_id;
  GHashTable *told; /* the facts that already have a line */
};

G_DEFINE_FINAL_TYPE(DsConsoleLine, ds_console_line, G_TYPE_OBJECT)

static void
ds_console_line_finalize(GObject *object)
{
  ds_log_line_free(DS_CONSOLE_LINE(object)->entry);
  G_OBJECT_CLASS(ds_console_line_parent_class)->finalize(object);
}

static void
ds_console_line_class_init(DsConsoleLineClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_console_line_finalize;
}

static void
ds_console_line_init(DsConsoleLine *self)
{
}

DsConsoleReader *
ds_console_reader_new(DsSession *session)
{
  DsConsoleReader *self = g_atomic_rc_box_new0(DsConsoleReader);

  self->session = g_object_ref(session);
  self->told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

DsConsoleReader *
ds_console_reader_ref(DsConsoleReader *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_reader(gpointer data)
{
  DsConsoleReader *self = data;

  g_object_unref(self->session);
  g_hash_table_unref(self->told);
}

void
ds_console_reader_unref(DsConsoleReader *self)
{
  g_atomic_rc_box_release_full(self, clear_reader);
}

static const char *
get_text(DsValue *record, const char *field)
{
  const char *text = ds_value_get_string(record, field);

  return text != NULL ? text : "";
}

/* Takes `text`. */
static void
add_fact(DsConsoleReader *self, GPtrArray *lines, const DsRunInfo *run, const char *source,
         guint64 frame, char *text)
{
  char *key = g_strdup_printf("%u %s %" G_GUINT64_FORMAT " %s", run->number, source, frame, text);
  DsConsoleLine *line;

  if (!g_hash_table_add(self->told, key)) {
    g_free(text);
    return;
  }
  line = g_object_new(DS_TYPE_CONSOLE_LINE, NULL);
  line->title = source;
  line->entry = g_new(DsLogLine, 1);
  *line->entry = (DsLogLine){.run = run->number,
                             .time = NAN,
                             .frame = frame,
                             .level = g_strdup("info"),
                             .source = g_strdup("program"),
                             .text = text,
                             .repeats = 1};
  g_ptr_array_add(lines, line);
}

static void
add_facts(DsConsoleReader *self, GPtrArray *lines, const DsRunInfo *run)
{
  if (run->process != NULL)
    add_fact(self, lines, run, _("program"), 0,
             g_strdup_printf(_("%s, process %d on %s"), get_text(run->process, "executable"),
                             (int)ds_value_get_int(run->process, "pid", 0),
                             get_text(run->process, "host_name")));
  for (guint i = 0; i < run->contexts->len; i++) {
    DsValue *context = run->contexts->pdata[i];

    add_fact(self, lines, run, _("driver"), 0,
             g_strjoin(" · ", get_text(context, "version"), get_text(context, "renderer"),
                       get_text(context, "window_system"), NULL));
  }
  for (guint i = 0; i < run->build_info->len; i++)
    add_fact(self, lines, run, _("build"), 0,
             g_strjoin(": ", get_text(run->build_info->pdata[i], "key"),
                       get_text(run->build_info->pdata[i], "value"), NULL));
  for (guint i = 0; i < run->notes->len; i++)
    add_fact(self, lines, run, _("note"), ds_value_get_int(run->notes->pdata[i], "frame", 0),
             g_strdup(get_text(run->notes->pdata[i], "text")));
}

/* Removes the sequences that set a terminal's colours: ESC, '[', parameters and a final letter. */
static void
strip_terminal_codes(char *text)
{
  for (char *code = text; (code = strstr(code, "\033[")) != NULL;) {
    const char *end = code + 2 + strspn(code + 2, "0123456789;?");
    end += g_ascii_isalpha(*end) != 0;
    memmove(code, end, strlen(end) + 1);
  }
}

/* Takes `entry`. */
static void
add_entry(GPtrArray *lines, DsLogLine *entry)
{
  const char *const titles[][2] = {
      {"agent", _("agent")}, {"host", _("host")}, {"gl", "GL"}, {"debug", _("driver")}};
  DsConsoleLine *line = lines->len > 0 ? lines->pdata[lines->len - 1] : NULL;

  strip_terminal_codes(entry->text);
  g_strchomp(entry->text);
  if (line != NULL && ds_log_line_fold(line->entry, entry)) {
    ds_log_line_free(entry);
    return;
  }
  line = g_object_new(DS_TYPE_CONSOLE_LINE, NULL);
  line->entry = entry;
  line->title = entry->source;
  for (gsize i = 0; i < G_N_ELEMENTS(titles); i++)
    if (g_str_equal(entry->source, titles[i][0]))
      line->title = titles[i][1];
  g_ptr_array_add(lines, line);
}

GPtrArray *
ds_console_reader_read(DsConsoleReader *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) runs = ds_session_list_runs(self->session, error);
  g_autoptr(GPtrArray) log = g_ptr_array_new_with_free_func((GDestroyNotify)ds_log_line_free);
  GPtrArray *lines;
  guint count = CHUNK;

  if (runs == NULL)
    return NULL;
  for (int i = 0; i < MAX_CHUNKS && count == CHUNK && !g_cancellable_is_cancelled(cancellable);
       i++) {
    GPtrArray *chunk = ds_session_read_log(self->session, 0, self->last_id, CHUNK, error);

    if (chunk == NULL)
      return NULL;
    count = chunk->len;
    if (count > 0)
      self->last_id = ((DsLogLine *)chunk->pdata[count - 1])->id;
    g_ptr_array_extend_and_steal(log, chunk);
    if (log->len > DS_CONSOLE_MAX_LINES)
      g_ptr_array_remove_range(log, 0, log->len - DS_CONSOLE_MAX_LINES);
  }

  lines = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < runs->len; i++)
    add_facts(self, lines, runs->pdata[i]);
  g_ptr_array_set_free_func(log, NULL);
  for (guint i = 0; i < log->len; i++)
    add_entry(lines, log->pdata[i]);
  return lines;
}
