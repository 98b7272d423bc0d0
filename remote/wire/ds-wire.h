/* The byte stream between an agent and its host: a handshake, then typed messages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DS_WIRE_VERSION 1
#define DS_WIRE_FIRST_PORT 7876
#define DS_WIRE_LAST_PORT 7976
#define DS_WIRE_MAX_PAYLOAD (((uint32_t)512 << 20) + 64)
#define DS_WIRE_TOKEN_SIZE 128
#define DS_WIRE_NAME_SIZE 64

/* The environment of a program that has the agent. */
#define DS_ENV_TOKEN "DRAWSCOPE_TOKEN" /* replaces the random token */
#define DS_ENV_LISTEN                                                                              \
  "DRAWSCOPE_LISTEN"                     /* a numeric address to listen on, in place of loopback   \
                                          */
#define DS_ENV_LAUNCH "DRAWSCOPE_LAUNCH" /* "HOSTPID-ANYTHING": wait for that host's START */

/* Its heads-up display: 1 to draw it, the ids that it graphs, and its activation key. */
#define DS_ENV_HUD "DRAWSCOPE_HUD"
#define DS_ENV_HUD_COUNTERS "DRAWSCOPE_HUD_COUNTERS"
#define DS_ENV_HUD_KEY "DRAWSCOPE_HUD_KEY"

/* These structures travel as they are: little-endian, unpadded, text padded with NULs. The magic
 * and the version open both halves of the handshake in every version of the protocol. */

typedef enum {
  DS_WIRE_ATTACH = 1,
  DS_WIRE_PROBE = 2, /* only asks who is there; the agent answers and hangs up */
} DsWirePurpose;

typedef struct {
  char magic[8];
  uint32_t version;
  uint32_t purpose;
  char token[DS_WIRE_TOKEN_SIZE];
  uint32_t timeout; /* seconds of silence after which the agent drops this host; 0 for never */
  uint32_t link;    /* not 0: this replaces the connection that was made with the same number */
} DsWireHello;

typedef enum {
  DS_WIRE_ACCEPTED = 0,
  DS_WIRE_WRONG_VERSION = 1,
  DS_WIRE_WRONG_TOKEN = 2,
  DS_WIRE_BUSY = 3,      /* another host is attached */
  DS_WIRE_FORBIDDEN = 4, /* the program has forbidden inspection */
  DS_WIRE_NOT_DRAWSCOPE = 5,
} DsWireStatus;

/* `pid`, `name` and `api` are given only to a peer that knows the token. */
typedef struct {
  char magic[8];
  uint32_t version;
  uint32_t status;
  uint32_t pid;
  char name[DS_WIRE_NAME_SIZE];
  char api[32]; /* such as "OpenGL ES 3.2" */
} DsWireWelcome;

/* Precedes each message after the handshake. `type` is a DsRecordType. */
typedef struct {
  uint32_t type;
  uint32_t size;
} DsWireHeader;

/* A message that a host with a timeout sends at intervals. It has one byte if records have been
 * arriving since the last, and is otherwise empty. The agent answers each with an empty one. */
#define DS_WIRE_HEARTBEAT 0

/* False if the token is too long. */
bool ds_wire_hello_init(DsWireHello *hello, DsWirePurpose purpose, const char *token);

/* The agent's verdict on a hello. The time taken does not depend on the token. */
DsWireStatus ds_wire_hello_check(const DsWireHello *hello, const char *token);

void ds_wire_welcome_init(DsWireWelcome *welcome, DsWireStatus status, uint32_t pid,
                          const char *name);

/* The host's reading of a welcome. Leaves its text terminated. */
DsWireStatus ds_wire_welcome_check(DsWireWelcome *welcome);
