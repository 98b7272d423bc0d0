/* Authenticating a session. Whatever fails here, a mistyped password included, is left to the
 * system's `ssh`, which asks again and knows every method and chain of methods. */
#include "config.h"

#include "remote/host/ssh/ds-ssh-session.h"

#include <glib/gi18n-lib.h>

#include "remote/host/ssh/ds-ssh-hosts.h"

#define KEY_OPENING "-----BEGIN OPENSSH PRIVATE KEY-----"
#define KEY_MAGIC "openssh-key-v1"

typedef struct {
  char *path;
  DsSecret *text;
  GBytes *public_key;
  gboolean encrypted;
} Identity;

typedef struct {
  DsSshSession *session;
  const char *user;
  guint user_length;
  GStrv methods;
  GArray *identities;
  GPtrArray *tried;     /* GBytes: public keys */
  gboolean passed_over; /* there is a key that only `ssh` can use */
} Login;

static void
identity_clear(gpointer data)
{
  Identity *identity = data;

  g_free(identity->path);
  ds_secret_free(identity->text);
  g_clear_pointer(&identity->public_key, g_bytes_unref);
}

/* libssh2 1.10 signs for RSA keys with SHA-1, which servers no longer take. */
static gboolean
is_usable(GBytes *public_key)
{
  g_autofree char *type =
      ds_ssh_key_type(g_bytes_get_data(public_key, NULL), g_bytes_get_size(public_key));
  return g_str_equal(type, "ssh-ed25519") ||
         (g_str_has_prefix(type, "ecdsa-") && !strchr(type, '@'));
}

/* In OpenSSH's format, the public key and the name of the cipher are in the clear. */
static void
read_public_part(Identity *identity)
{
  if (!g_str_has_prefix(identity->text, KEY_OPENING))
    return;
  gsize whole = 0;
  g_autofree guint8 *decoded = g_base64_decode(identity->text + strlen(KEY_OPENING), &whole);

  if (whole > sizeof KEY_MAGIC && memcmp(decoded, KEY_MAGIC, sizeof KEY_MAGIC) == 0) {
    const guint8 *data = decoded + sizeof KEY_MAGIC;
    gsize size = whole - sizeof KEY_MAGIC;
    g_autofree char *cipher = ds_ssh_key_type(data, size);
    for (int skipped = 0; skipped < 3; skipped++)
      g_bytes_unref(ds_ssh_take_string(&data, &size));
    identity->encrypted = !g_str_equal(cipher, "none");
    if (size > sizeof(guint32) && (!identity->encrypted || g_str_equal(cipher, "aes256-ctr"))) {
      data += sizeof(guint32);
      size -= sizeof(guint32);
      identity->public_key = ds_ssh_take_string(&data, &size);
    }
  }
  explicit_bzero(decoded, whole);
}

static void
read_identities(Login *self)
{
  g_auto(GStrv) paths = ds_ssh_config_get_paths(self->session->config, "identityfile");

  self->passed_over = paths == NULL;
  for (GStrv path = paths; path && *path; path++) {
    g_autofree char *certificate = g_strconcat(*path, "-cert.pub", NULL);
    g_autofree char *public_file = g_strconcat(*path, ".pub", NULL);
    Identity identity = {0};
    if (g_file_get_contents(*path, &identity.text, NULL, NULL))
      read_public_part(&identity);

    self->passed_over |= g_file_test(certificate, G_FILE_TEST_EXISTS);
    if (identity.public_key && is_usable(identity.public_key)) {
      identity.path = g_filename_display_name(*path);
      g_array_append_val(self->identities, identity);
    } else {
      self->passed_over |= identity.text || g_file_test(public_file, G_FILE_TEST_EXISTS);
      identity_clear(&identity);
    }
  }
}

static gboolean
is_over(const Login *self)
{
  return libssh2_userauth_authenticated(self->session->ssh) || self->session->error;
}

static void
list_methods(Login *self)
{
  const char *list;

  do
    list = libssh2_userauth_list(self->session->ssh, self->user, self->user_length);
  while (!is_over(self) &&
         ds_ssh_session_again(self->session, ds_ssh_session_result(self->session, list)));
  g_strfreev(self->methods);
  self->methods = g_strsplit(list ? list : "", ",", -1);
}

static gboolean
may_use(const Login *self, const char *method, const char *keyword)
{
  return !is_over(self) && g_strv_contains((const char *const *)self->methods, method) &&
         ds_ssh_config_is_on(self->session->config, keyword);
}

static gboolean
may_use_keys(const Login *self)
{
  return may_use(self, "publickey", "pubkeyauthentication");
}

static gboolean
is_configured(const Login *self, GBytes *public_key)
{
  for (guint i = 0; i < self->identities->len; i++)
    if (g_bytes_equal(g_array_index(self->identities, Identity, i).public_key, public_key))
      return TRUE;
  return FALSE;
}

static void
try_agent(Login *self)
{
  LIBSSH2_AGENT *agent = libssh2_agent_init(self->session->ssh);
  gboolean only_configured = ds_ssh_config_is_on(self->session->config, "identitiesonly");
  gboolean listed =
      agent && libssh2_agent_connect(agent) == 0 && libssh2_agent_list_identities(agent) == 0;
  struct libssh2_agent_publickey *key = NULL;
  int result;

  while (listed && may_use_keys(self) && libssh2_agent_get_identity(agent, &key, key) == 0) {
    g_autoptr(GBytes) public_key = g_bytes_new(key->blob, key->blob_len);
    if (only_configured && !is_configured(self, public_key))
      continue;
    if (!is_usable(public_key)) {
      self->passed_over = TRUE;
      continue;
    }
    do
      result = libssh2_agent_userauth(agent, self->user, key);
    while (ds_ssh_session_again(self->session, result));
    g_ptr_array_add(self->tried, g_steal_pointer(&public_key));
    /* The key was right, and the server may want a second factor. */
    if (result == LIBSSH2_ERROR_PUBLICKEY_UNVERIFIED)
      list_methods(self);
  }
  if (agent)
    libssh2_agent_free(agent);
}

static int
decline_to_sign(LIBSSH2_SESSION *ssh, unsigned char **signature, size_t *signature_size,
                const unsigned char *data, size_t size, void **wanted)
{
  *wanted = wanted;
  return -1;
}

/* So that no passphrase is asked for in vain. */
static gboolean
is_wanted(Login *self, GBytes *public_key)
{
  void *wanted = NULL;
  int result;

  do
    result = libssh2_userauth_publickey(self->session->ssh, self->user,
                                        g_bytes_get_data(public_key, NULL),
                                        g_bytes_get_size(public_key), decline_to_sign, &wanted);
  while (ds_ssh_session_again(self->session, result));
  return wanted != NULL;
}

static DsSecret *
ask(DsSshSession *session, DsQuestionKind kind, const char *details, const char *prompt)
{
  return session->error ? NULL
                        : ds_ssh_ask(session->config, kind, details, prompt, session->cancellable,
                                     &session->error);
}

static void
try_identity(Login *self, const Identity *identity)
{
  GBytes *key = identity->public_key;
  g_autoptr(DsSecret) passphrase = NULL;
  int result;

  if (g_ptr_array_find_with_equal_func(self->tried, key, g_bytes_equal, NULL) ||
      (identity->encrypted && !is_wanted(self, key)))
    return;
  if (identity->encrypted) {
    g_autofree char *prompt = g_strdup_printf(_("Passphrase for the key “%s”:"), identity->path);
    passphrase = ask(self->session, DS_QUESTION_SECRET, NULL, prompt);
    if (!passphrase || !*passphrase)
      return;
  }

  g_autofree char *type = ds_ssh_key_type(g_bytes_get_data(key, NULL), g_bytes_get_size(key));
  g_autofree char *encoded = g_base64_encode(g_bytes_get_data(key, NULL), g_bytes_get_size(key));
  g_autofree char *line = g_strjoin(" ", type, encoded, NULL);
  do
    result = libssh2_userauth_publickey_frommemory(
        self->session->ssh, self->user, self->user_length, line, strlen(line), identity->text,
        strlen(identity->text), passphrase ? passphrase : "");
  while (ds_ssh_session_again(self->session, result));

  /* The key was wanted. Either it could not be read, or the server wants a second factor. */
  if (result != 0 && result != LIBSSH2_ERROR_AUTHENTICATION_FAILED) {
    self->passed_over = TRUE;
    list_methods(self);
  }
}

static void
try_identities(Login *self, gboolean encrypted)
{
  for (guint i = 0; i < self->identities->len && may_use_keys(self); i++)
    if (g_array_index(self->identities, Identity, i).encrypted == encrypted)
      try_identity(self, &g_array_index(self->identities, Identity, i));
}

static void
answer_server(const char *name, int name_length, const char *instruction, int instruction_length,
              int count, const LIBSSH2_USERAUTH_KBDINT_PROMPT *prompts,
              LIBSSH2_USERAUTH_KBDINT_RESPONSE *responses, void **abstract)
{
  DsSshSession *session = *abstract;
  g_autofree char *details =
      g_strstrip(g_strdup_printf("%.*s\n%.*s", name_length, name ? name : "", instruction_length,
                                 instruction ? instruction : ""));

  for (int i = 0; i < count; i++) {
    g_autofree char *prompt = g_strdup_printf("(%s@%s) %.*s", session->config->user,
                                              session->config->host, (int)prompts[i].length,
                                              prompts[i].text ? (const char *)prompts[i].text : "");
    g_autoptr(DsSecret) answer =
        ask(session, prompts[i].echo ? DS_QUESTION_TEXT : DS_QUESTION_SECRET, i ? NULL : details,
            prompt);
    responses[i].text = answer ? strdup(answer) : NULL;
    responses[i].length = responses[i].text ? (unsigned)strlen(answer) : 0;
    session->asked = TRUE;
  }
}

static void
try_typing(Login *self)
{
  DsSshSession *session = self->session;
  int result;

  if (may_use(self, "keyboard-interactive", "kbdinteractiveauthentication"))
    while (ds_ssh_session_again(
        session, libssh2_userauth_keyboard_interactive_ex(session->ssh, self->user,
                                                          self->user_length, answer_server)))
      continue;
  if (session->asked || !may_use(self, "password", "passwordauthentication"))
    return;

  g_autofree char *prompt =
      g_strdup_printf(_("Password for %s@%s:"), self->user, session->config->host);
  g_autoptr(DsSecret) password = ask(session, DS_QUESTION_SECRET, NULL, prompt);
  if (!password)
    return;
  do
    result = libssh2_userauth_password_ex(session->ssh, self->user, self->user_length, password,
                                          (unsigned)strlen(password), NULL);
  while (ds_ssh_session_again(session, result));
}

/* Nothing is asked of the user while `ssh` has a way in that may need no typing. */
static gboolean
may_ask(const Login *self)
{
  const DsSshConfig *config = self->session->config;

  return config->prompter && !ds_ssh_config_is_on(config, "batchmode") &&
         !(self->passed_over && may_use_keys(self)) &&
         !may_use(self, "gssapi-with-mic", "gssapiauthentication");
}

gboolean
ds_ssh_session_log_in(DsSshSession *self, GError **error)
{
  g_autoptr(GArray) identities = g_array_new(FALSE, FALSE, sizeof(Identity));
  g_autoptr(GPtrArray) tried = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  Login login = {
      self, self->config->user, (guint)strlen(self->config->user), NULL, identities, tried, FALSE};

  g_array_set_clear_func(identities, identity_clear);
  read_identities(&login);
  list_methods(&login);
  try_agent(&login);
  try_identities(&login, FALSE);
  if (may_ask(&login))
    try_identities(&login, TRUE);
  if (may_ask(&login)) {
    gint64 patience = self->patience;
    self->patience = MAX(patience, DS_SSH_LOGIN_TIMEOUT);
    try_typing(&login);
    self->patience = patience;
  }
  g_strfreev(login.methods);
  return libssh2_userauth_authenticated(self->ssh) || ds_ssh_session_give_up(self, error);
}
