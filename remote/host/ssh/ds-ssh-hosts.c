#include "config.h"

#include "remote/host/ssh/ds-ssh-hosts.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "model/ds-error.h"

#define SHA1_SIZE 20
#define SHA256_SIZE 32

typedef struct {
  GStrv fields; /* owns the next three */
  const char *marker, *type, *key;
  char *file;
  gboolean other_port; /* it names the host with no port, which vouches for a key but bars none */
} Entry;

struct _DsKnownHost {
  const DsSshConfig *config;
  char *name;
  char *file; /* to which a new key is added; may be NULL */
  GArray *entries;
};

GBytes *
ds_ssh_take_string(const guint8 **data, gsize *size)
{
  guint32 length;

  if (*size < sizeof length)
    return NULL;
  memcpy(&length, *data, sizeof length);
  length = GUINT32_FROM_BE(length);
  if (length > *size - sizeof length)
    return NULL;
  GBytes *string = g_bytes_new(*data + sizeof length, length);
  *data += sizeof length + length;
  *size -= sizeof length + length;
  return string;
}

char *
ds_ssh_key_type(const guint8 *key, gsize size)
{
  g_autoptr(GBytes) type = ds_ssh_take_string(&key, &size);
  if (!type || g_bytes_get_size(type) == 0)
    return g_strdup("");
  return g_strcanon(g_strndup(g_bytes_get_data(type, NULL), g_bytes_get_size(type)),
                    G_CSET_a_2_z G_CSET_DIGITS "-@.", '?');
}

static void
entry_clear(gpointer data)
{
  g_strfreev(((Entry *)data)->fields);
  g_free(((Entry *)data)->file);
}

void
ds_known_host_free(DsKnownHost *self)
{
  g_array_unref(self->entries);
  g_free(self->name);
  g_free(self->file);
  g_free(self);
}

static gboolean
read_entries(DsKnownHost *self, const char *name, const char *file, GCancellable *cancellable)
{
  if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) || g_access(file, R_OK) != 0)
    return TRUE;
  g_autofree char *found = ds_ssh_run_tool(
      (const char *[]){"ssh-keygen", "-F", name, "-f", file, NULL}, 1, cancellable, NULL);
  if (!found)
    return FALSE;

  g_auto(GStrv) lines = g_strsplit(found, "\n", -1);
  for (GStrv line = lines; *line; line++) {
    GStrv fields = g_regex_split_simple("\\s+", g_strstrip(*line), G_REGEX_RAW, 0);
    guint start = **line == '@' ? 1 : 0;
    if (**line == '#' || g_strv_length(fields) < start + 3) {
      g_strfreev(fields);
      continue;
    }
    Entry entry = {fields,
                   start ? fields[0] : "",
                   fields[start + 1],
                   fields[start + 2],
                   g_filename_display_name(file),
                   name != self->name};
    g_array_append_val(self->entries, entry);
  }
  return TRUE;
}

static gboolean
read_files(DsKnownHost *self, GStrv files, const char *bare_name, GCancellable *cancellable)
{
  for (GStrv file = files; file && *file; file++)
    if (!read_entries(self, self->name, *file, cancellable) ||
        (bare_name && !read_entries(self, bare_name, *file, cancellable)))
      return FALSE;
  return files != NULL;
}

static gboolean
leave_to_ssh(GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                      "libssh2 cannot check this host key");
  return FALSE;
}

DsKnownHost *
ds_known_host_look_up(const DsSshConfig *config, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsKnownHost) self = g_new0(DsKnownHost, 1);
  g_auto(GStrv) own = ds_ssh_config_get_paths(config, "userknownhostsfile");
  g_auto(GStrv) global = ds_ssh_config_get_paths(config, "globalknownhostsfile");
  const char *alias = ds_ssh_config_get(config, "hostkeyalias");
  const char *bare_name = !alias && config->port != 22 ? config->host : NULL;

  self->config = config;
  self->name = bare_name ? g_strdup_printf("[%s]:%d", config->host, config->port)
                         : g_strdup(alias ? alias : config->host);
  self->file = own ? g_strdup(own[0]) : NULL;
  self->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(self->entries, entry_clear);

  gboolean plain = read_files(self, own, bare_name, cancellable) &&
                   read_files(self, global, bare_name, cancellable);
  for (guint i = 0; i < self->entries->len; i++)
    plain &= !g_str_equal(g_array_index(self->entries, Entry, i).marker, "@cert-authority");
  return plain || leave_to_ssh(error) ? g_steal_pointer(&self) : NULL;
}

/* The first entry, not a revocation, with this type and key; NULL stands for any. */
static const Entry *
find_entry(const DsKnownHost *self, gboolean other_port, const char *type, const char *key)
{
  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = &g_array_index(self->entries, Entry, i);
    if (!*entry->marker && entry->other_port == other_port &&
        (!type || g_str_equal(entry->type, type)) && (!key || g_str_equal(entry->key, key)))
      return entry;
  }
  return NULL;
}

char *
ds_known_host_list_types(const DsKnownHost *self)
{
  const char *allowed = ds_ssh_config_get(self->config, "hostkeyalgorithms");
  g_auto(GStrv) types = g_strsplit(allowed ? allowed : "", ",", -1);
  GString *list = g_string_new(NULL);

  for (int known = TRUE; known >= FALSE; known--)
    for (GStrv type = types; *type; type++)
      if (!strstr(*type, "-cert-") && (find_entry(self, FALSE, *type, NULL) != NULL) == known)
        g_string_append_printf(list, "%s%s", list->len ? "," : "", *type);
  return g_string_free(list, FALSE);
}

static char *
make_fingerprint(const char *type, const guint8 *key, gsize size)
{
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  guint8 digest[SHA256_SIZE];
  gsize length = sizeof digest;

  g_checksum_update(checksum, key, (gssize)size);
  g_checksum_get_digest(checksum, digest, &length);
  g_autofree char *text = g_base64_encode(digest, length);
  return g_strdup_printf("%s SHA256:%.*s", type, (int)strcspn(text, "="), text);
}

static char *
hash_name(const char *name)
{
  guint8 salt[SHA1_SIZE], digest[SHA1_SIZE];
  gsize length = sizeof digest;

  for (gsize i = 0; i < sizeof salt; i++)
    salt[i] = (guint8)g_random_int();
  g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA1, salt, sizeof salt);
  g_hmac_update(hmac, (const guchar *)name, -1);
  g_hmac_get_digest(hmac, digest, &length);
  g_autofree char *salt_text = g_base64_encode(salt, sizeof salt);
  g_autofree char *digest_text = g_base64_encode(digest, length);
  return g_strdup_printf("|1|%s|%s", salt_text, digest_text);
}

/* As with `ssh`, a file that cannot be written only means being asked again. */
static void
remember(const DsKnownHost *self, const char *type, const char *key)
{
  g_autofree char *folder = g_path_get_dirname(self->file);
  g_autofree char *name = ds_ssh_config_is_on(self->config, "hashknownhosts")
                              ? hash_name(self->name)
                              : g_strdup(self->name);
  char last = '\n';

  g_mkdir(folder, 0700);
  int fd = g_open(self->file, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0)
    return;
  off_t size = lseek(fd, 0, SEEK_END);
  gboolean mid_line = size > 0 && pread(fd, &last, 1, size - 1) == 1 && last != '\n';
  dprintf(fd, "%s%s %s %s\n", mid_line ? "\n" : "", name, type, key);
  close(fd);
}

static gboolean
may_trust(const DsKnownHost *self, const char *fingerprint, GCancellable *cancellable,
          GError **error)
{
  const char *policy = ds_ssh_config_get(self->config, "stricthostkeychecking");

  if (!ds_ssh_config_is_on(self->config, "stricthostkeychecking") ||
      g_str_equal(policy, "accept-new"))
    return TRUE;
  if (!g_str_equal(policy, "ask")) {
    g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                _("The host key of %s is unknown (%s), and StrictHostKeyChecking forbids asking"),
                self->name, fingerprint);
    return FALSE;
  }
  g_autofree char *details =
      g_strdup_printf(_("The fingerprint of the key of %s is\n%s"), self->name, fingerprint);
  g_autoptr(DsSecret) answer =
      ds_ssh_ask(self->config, DS_QUESTION_TRUST, details,
                 _("Trust this host, and remember its key?"), cancellable, error);
  return answer != NULL;
}

gboolean
ds_known_host_check(const DsKnownHost *self, const guint8 *key, gsize size,
                    GCancellable *cancellable, GError **error)
{
  g_autofree char *type = ds_ssh_key_type(key, size);
  g_autofree char *text = g_base64_encode(key, size);
  g_autofree char *fingerprint = make_fingerprint(type, key, size);

  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = &g_array_index(self->entries, Entry, i);
    if (g_str_equal(entry->marker, "@revoked") && g_str_equal(entry->key, text)) {
      g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                  _("The host key of %s (%s) is revoked in “%s”"), self->name, fingerprint,
                  entry->file);
      return FALSE;
    }
  }
  if (find_entry(self, FALSE, type, text))
    return TRUE;

  const Entry *old = find_entry(self, FALSE, type, NULL);
  if (old) {
    g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                _("The host key of %s has changed, to %s, so someone may be posing as it. If you "
                  "expected this, remove the old key from “%s” with “ssh-keygen -R”"),
                self->name, fingerprint, old->file);
    return FALSE;
  }
  /* The server may also have the key that is known, of a type that libssh2 cannot ask for. */
  if (find_entry(self, FALSE, NULL, NULL))
    return leave_to_ssh(error);
  if (find_entry(self, TRUE, type, text))
    return TRUE;

  if (!may_trust(self, fingerprint, cancellable, error))
    return FALSE;
  if (self->file)
    remember(self, type, text);
  return TRUE;
}
