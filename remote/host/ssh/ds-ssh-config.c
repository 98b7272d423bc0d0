#include "config.h"

#include "remote/host/ssh/ds-ssh-config.h"

#include <glib/gi18n-lib.h>
#include <pwd.h>

#include "model/ds-error.h"

char *
ds_ssh_last_line(const char *text)
{
  g_autofree char *valid = g_strchomp(g_utf8_make_valid(text, -1));
  const char *newline = strrchr(valid, '\n');
  return g_strdup(newline ? newline + 1 : valid);
}

static char *
dup_text(GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data(bytes, &size);
  return g_strndup(size ? data : "", size);
}

char *
ds_ssh_run_tool(const char *const *argv, int worst, GCancellable *cancellable, GError **error)
{
  g_autoptr(GBytes) output = NULL, errors = NULL;
  g_autoptr(GSubprocess) tool = g_subprocess_newv(
      argv, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL);

  if (!tool) {
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
                _("Cannot run “%s”: ssh:// targets need the OpenSSH client"), argv[0]);
    return NULL;
  }
  if (!g_subprocess_communicate(tool, NULL, cancellable, &output, &errors, error)) {
    g_subprocess_force_exit(tool);
    return NULL;
  }
  if (g_subprocess_get_if_exited(tool) && g_subprocess_get_exit_status(tool) <= worst)
    return dup_text(output);

  g_autofree char *text = dup_text(errors);
  g_autofree char *line = ds_ssh_last_line(text);
  g_set_error(error, DS_ERROR, DS_ERROR_FAILED, "%s: %s", argv[0], line);
  return NULL;
}

static void
config_clear(gpointer data)
{
  DsSshConfig *self = data;

  ds_address_free(self->address);
  g_free(self->file);
  g_clear_object(&self->prompter);
  g_hash_table_unref(self->values);
}

DsSshConfig *
ds_ssh_config_ref(DsSshConfig *self)
{
  return g_atomic_rc_box_acquire(self);
}

void
ds_ssh_config_unref(DsSshConfig *self)
{
  g_atomic_rc_box_release_full(self, config_clear);
}

void
ds_ssh_config_add_program(const DsSshConfig *self, GStrvBuilder *argv)
{
  g_strv_builder_add(argv, "ssh");
  if (self->file)
    g_strv_builder_add_many(argv, "-F", self->file, NULL);
}

void
ds_ssh_add_host(const DsAddress *address, GStrvBuilder *argv)
{
  g_autofree char *port = g_strdup_printf("%d", address->port);

  if (address->port)
    g_strv_builder_add_many(argv, "-p", port, NULL);
  if (address->user)
    g_strv_builder_add_many(argv, "-l", address->user, NULL);
  g_strv_builder_add_many(argv, "--", address->host, NULL);
}

static void
take_values(DsSshConfig *self, const char *text)
{
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

  for (GStrv line = lines; *line; line++) {
    char *space = strchr(*line, ' ');
    if (!space)
      continue;
    *space = '\0';
    GPtrArray *values = g_hash_table_lookup(self->values, *line);
    if (!values) {
      values = g_ptr_array_new_with_free_func(g_free);
      g_hash_table_insert(self->values, g_strdup(*line), values);
    }
    g_ptr_array_add(values, g_strdup(space + 1));
  }
}

static const char *
get_first(const DsSshConfig *self, const char *keyword, const char *fallback)
{
  GPtrArray *values = g_hash_table_lookup(self->values, keyword);
  return values ? values->pdata[0] : fallback;
}

DsSshConfig *
ds_ssh_config_read(const DsAddress *address, const DsConnectOptions *options,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(DsSshConfig) self = g_atomic_rc_box_new0(DsSshConfig);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  self->address = ds_address_copy(address);
  self->file = g_strdup(options->ssh_config);
  self->timeout = options->timeout;
  g_set_object(&self->prompter, options->prompter);
  self->values =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

  ds_ssh_config_add_program(self, builder);
  g_strv_builder_add(builder, "-G");
  ds_ssh_add_host(self->address, builder);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autofree char *text = ds_ssh_run_tool((const char *const *)argv, 0, cancellable, error);
  if (!text)
    return NULL;

  take_values(self, text);
  self->host = get_first(self, "hostname", self->address->host);
  self->user = get_first(self, "user", g_get_user_name());
  self->port = (int)g_ascii_strtoll(get_first(self, "port", "22"), NULL, 10);
  return g_steal_pointer(&self);
}

const char *
ds_ssh_config_get(const DsSshConfig *self, const char *keyword)
{
  const char *value = get_first(self, keyword, "none");
  return g_str_equal(value, "none") ? NULL : value;
}

gboolean
ds_ssh_config_is_on(const DsSshConfig *self, const char *keyword)
{
  const char *value = ds_ssh_config_get(self, keyword);
  return value && !g_str_equal(value, "no") && !g_str_equal(value, "false");
}

/* `ssh` goes by the account, and not by $HOME. */
static char *
dup_home(void)
{
  struct passwd account, *found = NULL;
  char buffer[4096];

  getpwuid_r(getuid(), &account, buffer, sizeof buffer, &found);
  return g_strdup(found ? found->pw_dir : g_get_home_dir());
}

static char *
expand_token(const DsSshConfig *self, char token)
{
  const char *alias = ds_ssh_config_get(self, "hostkeyalias");

  switch (token) {
  case '%':
    return g_strdup("%");
  case 'd':
    return dup_home();
  case 'h':
    return g_strdup(self->host);
  case 'i':
    return g_strdup_printf("%u", (guint)getuid());
  case 'k':
    return g_strdup(alias ? alias : self->address->host);
  case 'n':
    return g_strdup(self->address->host);
  case 'p':
    return g_strdup_printf("%d", self->port);
  case 'r':
    return g_strdup(self->user);
  case 'u':
    return g_strdup(g_get_user_name());
  default:
    return NULL;
  }
}

static char *
expand(const DsSshConfig *self, const char *path)
{
  g_autoptr(GString) result = g_string_new(NULL);

  for (const char *at = path; *at; at++) {
    g_autofree char *piece = NULL;
    const char *brace = g_str_has_prefix(at, "${") ? strchr(at, '}') : NULL;
    if (at == path && *at == '~') {
      piece = at[1] == '/' ? dup_home() : NULL;
    } else if (*at == '%') {
      piece = expand_token(self, *++at);
    } else if (brace) {
      g_autofree char *name = g_strndup(at + 2, (gsize)(brace - at - 2));
      piece = g_strdup(g_getenv(name));
      at = brace;
    } else {
      piece = g_strndup(at, 1);
    }
    if (!piece)
      return NULL;
    g_string_append(result, piece);
  }
  return g_string_free(g_steal_pointer(&result), FALSE);
}

GStrv
ds_ssh_config_get_paths(const DsSshConfig *self, const char *keyword)
{
  GPtrArray *values =
      ds_ssh_config_get(self, keyword) ? g_hash_table_lookup(self->values, keyword) : NULL;
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

  for (guint i = 0; values && i < values->len; i++) {
    /* Several files are printed on one line, unquoted. */
    g_auto(GStrv) names = g_regex_split_simple(" (?=[/~])", values->pdata[i], G_REGEX_RAW, 0);
    for (GStrv name = names; *name; name++) {
      g_autofree char *path = expand(self, *name);
      if (!path)
        return NULL;
      g_strv_builder_add(paths, path);
    }
  }
  return g_strv_builder_end(paths);
}

DsSecret *
ds_ssh_ask(const DsSshConfig *self, DsQuestionKind kind, const char *details, const char *prompt,
           GCancellable *cancellable, GError **error)
{
  DsPrompter *prompter = ds_ssh_config_is_on(self, "batchmode") ? NULL : self->prompter;
  DsSecret *answer = ds_prompter_ask(
      prompter, &(DsQuestion){kind, self->address->text, details, prompt}, cancellable);

  if (answer || g_cancellable_set_error_if_cancelled(cancellable, error))
    return answer;
  g_autofree char *question = g_strjoin(" ", details ? details : "", prompt, NULL);
  g_autofree char *line = g_strstrip(g_strdelimit(g_utf8_make_valid(question, -1), "\r\n", ' '));
  if (prompter && kind == DS_QUESTION_TRUST)
    g_set_error_literal(error, DS_ERROR, DS_ERROR_REFUSED, _("The host key was not accepted"));
  else if (prompter)
    g_set_error_literal(error, DS_ERROR, DS_ERROR_REFUSED, _("Logging in was cancelled"));
  else
    g_set_error(
        error, DS_ERROR, DS_ERROR_REFUSED,
        kind == DS_QUESTION_TRUST
            ? _("The host key is unknown, and there is no terminal on which to ask: “%s”")
            : _("Authentication needs an answer, and there is no terminal on which to ask: “%s”"),
        line);
  return NULL;
}
