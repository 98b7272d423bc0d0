/* An app may lack the permission to open even a loopback socket, but adbd can reach an abstract
 * one. Any other app could too, so each peer's user id is checked. */
#include "remote/agent/link/ds-door.h"
#include "remote/agent/link/ds-log.h"
#include "remote/wire/ds-android.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* adbd runs as one of these. */
#define UID_ROOT 0
#define UID_SHELL 2000

static bool
bind_to_port(int fd, int port)
{
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  int length =
      snprintf(address.sun_path + 1, sizeof address.sun_path - 1, DS_ANDROID_SOCKET "%d", port);

  return bind(fd, (struct sockaddr *)&address,
              (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length)) == 0;
}

int
ds_door_open(DsRegistryEntry *entry, int backlog)
{
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

  snprintf(entry->token, sizeof entry->token, "%s", DS_ANDROID_TOKEN);
  for (entry->port = DS_WIRE_FIRST_PORT; fd >= 0 && entry->port <= DS_WIRE_LAST_PORT;
       entry->port++) {
    if (bind_to_port(fd, entry->port) && listen(fd, backlog) == 0)
      return fd;
    if (errno != EADDRINUSE)
      break;
  }
  ds_log(DS_LOG_ERROR, "Cannot listen on an abstract socket: %m");
  if (fd >= 0)
    close(fd);
  return -1;
}

bool
ds_door_admits(int fd)
{
  struct ucred peer;
  socklen_t size = sizeof peer;

  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         (peer.uid == UID_ROOT || peer.uid == UID_SHELL || peer.uid == geteuid());
}

/* Hosts find the socket by trying its names. */
bool
ds_door_announce(const DsRegistryEntry *entry)
{
  return true;
}

void
ds_door_withdraw(const DsRegistryEntry *entry)
{
}
