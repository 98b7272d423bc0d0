/* On Linux the agent listens on a TCP port, behind a token that it leaves in the registry. */
#include "remote/agent/link/ds-door.h"
#include "remote/agent/link/ds-log.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

static bool
choose_token(DsRegistryEntry *entry)
{
  uint8_t random[16];
  const char *chosen = getenv(DS_ENV_TOKEN);
  if (chosen && *chosen) {
    if ((size_t)snprintf(entry->token, sizeof entry->token, "%s", chosen) < sizeof entry->token)
      return true;
    ds_log(DS_LOG_ERROR, "The token in " DS_ENV_TOKEN " is longer than %zu bytes.",
           sizeof entry->token - 1);
    return false;
  }
  if (getrandom(random, sizeof random, 0) != sizeof random) {
    ds_log(DS_LOG_ERROR, "Could not make a token: %m");
    return false;
  }
  for (size_t i = 0; i < sizeof random; i++)
    snprintf(entry->token + 2 * i, 3, "%02x", random[i]);
  return true;
}

static int
listen_on_free_port(DsRegistryEntry *entry, int backlog)
{
  const char *chosen = getenv(DS_ENV_LISTEN);
  const char *text = chosen && *chosen ? chosen : "127.0.0.1";
  struct sockaddr_in v4 = {.sin_family = AF_INET};
  struct sockaddr_in6 v6 = {.sin6_family = AF_INET6};
  bool is_v4 = inet_pton(AF_INET, text, &v4.sin_addr) == 1;
  int on = 1;

  if (!is_v4 && inet_pton(AF_INET6, text, &v6.sin6_addr) != 1) {
    ds_log(DS_LOG_ERROR, "Cannot listen on \"%s\": it is not a numeric address.", text);
    return -1;
  }
  if (is_v4 ? v4.sin_addr.s_addr == INADDR_ANY : IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr))
    snprintf(entry->address, sizeof entry->address, "%s", is_v4 ? "127.0.0.1" : "::1");
  else
    snprintf(entry->address, sizeof entry->address, "%s", text);

  for (entry->port = DS_WIRE_FIRST_PORT; entry->port <= DS_WIRE_LAST_PORT; entry->port++) {
    int fd = socket(is_v4 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
      break;
    v4.sin_port = v6.sin6_port = htons((uint16_t)entry->port);
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(fd, is_v4 ? (struct sockaddr *)&v4 : (struct sockaddr *)&v6,
             is_v4 ? sizeof v4 : sizeof v6) == 0 &&
        listen(fd, backlog) == 0)
      return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    if (cause != EADDRINUSE)
      break;
  }
  ds_log(DS_LOG_ERROR, "Cannot listen on %s, ports %d to %d: %m", text, DS_WIRE_FIRST_PORT,
         DS_WIRE_LAST_PORT);
  return -1;
}

int
ds_door_open(DsRegistryEntry *entry, int backlog)
{
  return choose_token(entry) ? listen_on_free_port(entry, backlog) : -1;
}

bool
ds_door_admits(int fd)
{
  return true;
}

bool
ds_door_announce(const DsRegistryEntry *entry)
{
  if (ds_registry_publish(entry))
    return true;
  ds_log(DS_LOG_ERROR,
         "Could not announce port %d (set " DS_ENV_REGISTRY " to a private folder): %m",
         entry->port);
  return false;
}

void
ds_door_withdraw(const DsRegistryEntry *entry)
{
  ds_registry_withdraw(entry->pid);
}
