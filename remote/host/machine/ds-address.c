#include "config.h"

#include "remote/host/machine/ds-address.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

static const char *const schemes[] = {
    [DS_TRANSPORT_TCP] = "tcp://", [DS_TRANSPORT_SSH] = "ssh://", [DS_TRANSPORT_ADB] = "adb://"};

/* An SSH configuration may put these names into shell commands, as %h and %r. */
static gboolean
is_plain_name(const char *name, const char *punctuation)
{
  for (const char *at = name; *at; at++)
    if (!g_ascii_isalnum(*at) && (guchar)*at < 0x80 && !strchr(punctuation, *at))
      return FALSE;
  return *name && *name != '-';
}

/* These return what is wrong, or NULL. */
static const char *
parse_host(DsAddress *self, const char *text)
{
  const char *end = strchr(text, *text == '[' ? ']' : ':');
  guint64 port = 0;

  if (*text == '[' && end) {
    self->host = g_strndup(text + 1, (gsize)(end - text - 1));
    end++;
  } else if (end && strchr(end + 1, ':')) {
    return _("an IPv6 address goes in square brackets");
  } else {
    self->host = end ? g_strndup(text, (gsize)(end - text)) : g_strdup(text);
  }

  if (!*self->host)
    return _("it names no host");
  if (!is_plain_name(self->host, "-._:%+"))
    return _("that is not a host name");
  if (end && *end &&
      (*end != ':' || !g_ascii_string_to_unsigned(end + 1, 10, 1, G_MAXUINT16, &port, NULL)))
    return _("the port must be a number from 1 to 65535");
  self->port = (int)port;
  return NULL;
}

static const char *
parse_authority(DsAddress *self, const char *text)
{
  const char *at = strrchr(text, '@');

  if (self->transport == DS_TRANSPORT_ADB) {
    self->host = *text ? g_strdup(text) : NULL;
    for (; *text; text++)
      if (g_ascii_iscntrl(*text))
        return _("that is not a serial number");
    return NULL;
  }
  if (!at)
    return parse_host(self, text);
  if (self->transport != DS_TRANSPORT_SSH)
    return _("only ssh:// takes a user");
  self->user = g_strndup(text, (gsize)(at - text));
  return is_plain_name(self->user, "-._@+\\") ? parse_host(self, at + 1)
                                              : _("that is not a user name");
}

static gboolean
has_password(const char *authority)
{
  const char *at = strrchr(authority, '@');
  return at && memchr(authority, ':', (gsize)(at - authority));
}

DsAddress *
ds_address_parse(const char *text, GError **error)
{
  g_autoptr(DsAddress) self = g_new0(DsAddress, 1);
  const char *fault =
      _("write local, tcp://HOST[:PORT], ssh://[USER@]HOST[:PORT] or adb://[SERIAL]");

  self->text = g_utf8_make_valid(text ? text : "local", -1);
  if (g_str_equal(self->text, "local"))
    return g_steal_pointer(&self);

  for (gsize i = DS_TRANSPORT_TCP; i < G_N_ELEMENTS(schemes); i++) {
    if (g_ascii_strncasecmp(self->text, schemes[i], strlen(schemes[i])) != 0)
      continue;
    char *authority = self->text + strlen(schemes[i]);
    if (has_password(authority)) {
      g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID,
                          _("The address of a target cannot hold a password or a token"));
      return NULL;
    }
    if (g_str_has_suffix(authority, "/"))
      authority[strlen(authority) - 1] = '\0';
    self->transport = (DsTransport)i;
    fault = parse_authority(self, authority);
  }
  if (!fault)
    return g_steal_pointer(&self);
  g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("“%s” is not a target: %s"), self->text, fault);
  return NULL;
}

DsAddress *
ds_address_copy(const DsAddress *self)
{
  DsAddress copy = {self->transport, g_strdup(self->text), g_strdup(self->user),
                    g_strdup(self->host), self->port};
  return g_memdup2(&copy, sizeof copy);
}

void
ds_address_free(DsAddress *self)
{
  g_free(self->text);
  g_free(self->user);
  g_free(self->host);
  g_free(self);
}
