#include "remote/agent/link/ds-listener.h"

#include "remote/agent/ds-context.h"
#include "remote/agent/ds-process.h"
#include "remote/agent/link/ds-commands.h"
#include "remote/agent/link/ds-door.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/link/ds-outbox.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_VISITORS 32
#define HANDSHAKE_SECONDS 10
#define MAX_COMMAND_SIZE ((uint32_t)4 << 20)
#define POLL_MS 200

/* A peer that has not finished its hello. None of them can hold up another. */
typedef struct {
  DsWireHello hello;
  size_t received;
  double arrived;
} Visitor;

enum {
  WAKE,
  LISTENER,
  HOST,
  FIRST_VISITOR,
  N_FDS = FIRST_VISITOR + MAX_VISITORS
};

static struct pollfd fds[N_FDS];
static Visitor visitors[MAX_VISITORS];
static DsRegistryEntry entry;
static DsBuffer inbox;
static uint32_t host_link, host_timeout; /* from its hello */
static double host_silence;
static bool running;
static atomic_bool forbidden, refused, hang_up;

static void
close_slot(size_t slot)
{
  if (fds[slot].fd >= 0)
    close(fds[slot].fd);
  fds[slot].fd = -1;
}

static void
drop_host(void)
{
  ds_outbox_close();
  close_slot(HOST);
  ds_buffer_clear(&inbox);
  ds_commands_host_left();
}

static void
read_commands(void)
{
  uint8_t chunk[4096];
  DsWireHeader header;
  ssize_t size = recv(fds[HOST].fd, chunk, sizeof chunk, MSG_DONTWAIT);
  if (size < 0 && (errno == EAGAIN || errno == EINTR))
    return;
  ds_buffer_append(&inbox, chunk, (size_t)DS_MAX(size, 0));

  host_silence = 0;
  bool sound = size > 0 && !inbox.failed;
  while (sound && inbox.length >= sizeof header) {
    memcpy(&header, inbox.data, sizeof header);
    sound = header.size <= MAX_COMMAND_SIZE;
    if (!sound || inbox.length < sizeof header + header.size)
      break;
    if (header.type == DS_WIRE_HEARTBEAT)
      ds_outbox_answer_heartbeat(header.size > 0);
    else
      ds_commands_run(header.type, inbox.data + sizeof header, header.size);
    inbox.length -= sizeof header + header.size;
    memmove(inbox.data, inbox.data + sizeof header + header.size, inbox.length);
  }
  if (!sound)
    drop_host();
}

static void
name_api(char *text, size_t size)
{
  ds_contexts_lock();
  for (const DsContext *context = ds_contexts(); context; context = context->next)
    if (context->record.length && (context->is_current || !*text))
      snprintf(text, size, "%s %d.%d", context->gl.es ? "OpenGL ES" : "OpenGL",
               (int)context->gl.version / 10 % 10, (int)context->gl.version % 10);
  ds_contexts_unlock();
}

static void
answer(size_t slot, const DsWireHello *hello)
{
  DsWireWelcome welcome;
  DsWireStatus status = ds_wire_hello_check(hello, entry.token);
  if (status == DS_WIRE_ACCEPTED && fds[HOST].fd >= 0 && hello->link && hello->link == host_link)
    drop_host();
  if (status == DS_WIRE_ACCEPTED && forbidden)
    status = DS_WIRE_FORBIDDEN;
  else if (status == DS_WIRE_ACCEPTED && fds[HOST].fd >= 0)
    status = DS_WIRE_BUSY;

  ds_wire_welcome_init(&welcome, status, (uint32_t)entry.pid, entry.name);
  if (welcome.pid)
    name_api(welcome.api, sizeof welcome.api);
  bool sent =
      status != DS_WIRE_NOT_DRAWSCOPE &&
      send(fds[slot].fd, &welcome, sizeof welcome, MSG_NOSIGNAL | MSG_DONTWAIT) == sizeof welcome;
  if (status == DS_WIRE_FORBIDDEN)
    refused = true;
  if (!sent || status != DS_WIRE_ACCEPTED || hello->purpose != DS_WIRE_ATTACH ||
      !ds_outbox_open(fds[slot].fd)) {
    close_slot(slot);
    return;
  }

  int on = 1;
  setsockopt(fds[slot].fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(fds[slot].fd, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
  fds[HOST].fd = fds[slot].fd;
  fds[slot].fd = -1;
  host_link = hello->link;
  host_timeout = hello->timeout;
  host_silence = 0;
  ds_commands_host_arrived();
}

static void
serve_visitor(size_t slot)
{
  Visitor *visitor = &visitors[slot - FIRST_VISITOR];
  if (fds[slot].revents) {
    ssize_t size = recv(fds[slot].fd, (char *)&visitor->hello + visitor->received,
                        sizeof visitor->hello - visitor->received, MSG_DONTWAIT);
    if (size <= 0) {
      close_slot(slot);
      return;
    }
    visitor->received += (size_t)size;
  }

  /* The hello of another version may be shorter than ours. */
  bool foreign = visitor->received >= offsetof(DsWireHello, purpose) &&
                 visitor->hello.version != DS_WIRE_VERSION;
  if (visitor->received == sizeof visitor->hello || foreign)
    answer(slot, &visitor->hello);
  else if (ds_now() - visitor->arrived > HANDSHAKE_SECONDS)
    close_slot(slot);
}

static void
admit_visitor(void)
{
  size_t chosen = 0;
  int fd = accept4(fds[LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
  if (fd < 0) {
    usleep(POLL_MS * 1000); /* out of descriptors, most likely: do not spin */
    return;
  }
  if (!ds_door_admits(fd)) {
    close(fd);
    return;
  }
  for (size_t i = 1; i < MAX_VISITORS && fds[FIRST_VISITOR + chosen].fd >= 0; i++)
    if (fds[FIRST_VISITOR + i].fd < 0 || visitors[i].arrived < visitors[chosen].arrived)
      chosen = i;
  close_slot(FIRST_VISITOR + chosen);
  fds[FIRST_VISITOR + chosen].fd = fd;
  visitors[chosen] = (Visitor){.arrived = ds_now()};
}

static void *
run_listener(void *unused)
{
  eventfd_t wakes;
  for (;;) {
    bool idle = true;
    for (size_t slot = HOST; slot < N_FDS; slot++)
      idle &= fds[slot].fd < 0;
    double before = ds_now();
    if (poll(fds, N_FDS, idle ? -1 : POLL_MS) < 0)
      continue;
    /* Time for which this process was stopped is not the host's silence. */
    double waited = ds_now() - before;
    host_silence += DS_MIN(waited, POLL_MS / 1000.0);
    for (size_t slot = 0; slot < HOST; slot++)
      if (fds[slot].revents & POLLNVAL) /* the program closed it */
        fds[slot] = (struct pollfd){.fd = -1};

    if (fds[WAKE].revents)
      eventfd_read(fds[WAKE].fd, &wakes);
    if (fds[HOST].fd >= 0 && fds[HOST].revents)
      read_commands();
    if (fds[HOST].fd >= 0 &&
        (!ds_outbox_is_open() || hang_up || (host_timeout && host_silence > host_timeout)))
      drop_host();
    for (size_t slot = FIRST_VISITOR; slot < N_FDS; slot++)
      if (fds[slot].fd >= 0)
        serve_visitor(slot);
    if (fds[LISTENER].revents)
      admit_visitor();
    ds_process_tend();
  }
  return NULL;
}

bool
ds_listener_start(void)
{
  const char *launch = getenv(DS_ENV_LAUNCH);
  entry = (DsRegistryEntry){.pid = getpid()};
  snprintf(entry.name, sizeof entry.name, "%s", ds_process_name());
  snprintf(entry.launch, sizeof entry.launch, "%s", launch ? launch : "");
  for (size_t slot = 0; slot < N_FDS; slot++)
    fds[slot] = (struct pollfd){.fd = -1, .events = POLLIN};

  if ((fds[LISTENER].fd = ds_door_open(&entry, MAX_VISITORS)) < 0)
    return false;
  fds[WAKE].fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  running = ds_start_thread("drawscope-link", run_listener);
  if (!running) {
    ds_log(DS_LOG_ERROR, "Could not start a thread.");
    close_slot(LISTENER);
    close_slot(WAKE);
    return false;
  }
  return ds_door_announce(&entry);
}

void
ds_listener_withdraw(void)
{
  if (running)
    ds_door_withdraw(&entry);
}

void
ds_listener_forbid(void)
{
  forbidden = true;
}

void
ds_listener_hang_up(void)
{
  hang_up = true;
  ds_listener_wake();
}

bool
ds_listener_has_refused(void)
{
  return refused;
}

bool
ds_listener_is_forbidden(void)
{
  return forbidden;
}

void
ds_listener_wake(void)
{
  if (running)
    eventfd_write(fds[WAKE].fd, 1);
}

void
ds_listener_after_fork(void)
{
  for (size_t slot = 0; running && slot < N_FDS; slot++)
    close_slot(slot);
  running = false;
  inbox = (DsBuffer){0};
}
