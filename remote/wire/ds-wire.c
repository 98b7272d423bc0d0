#include "remote/wire/ds-wire.h"

#include <stdio.h>
#include <string.h>

static const char magic[8] = {'D', 'R', 'A', 'W', 'S', 'C', 'O', 'P'};

_Static_assert(sizeof(DsWireHello) == 152 && sizeof(DsWireWelcome) == 116, "no padding");

bool
ds_wire_hello_init(DsWireHello *hello, DsWirePurpose purpose, const char *token)
{
  *hello = (DsWireHello){.version = DS_WIRE_VERSION, .purpose = purpose};
  memcpy(hello->magic, magic, sizeof magic);
  return (size_t)snprintf(hello->token, sizeof hello->token, "%s", token) < sizeof hello->token;
}

DsWireStatus
ds_wire_hello_check(const DsWireHello *hello, const char *token)
{
  DsWireHello expected;
  if (memcmp(hello->magic, magic, sizeof magic) != 0)
    return DS_WIRE_NOT_DRAWSCOPE;
  if (hello->version != DS_WIRE_VERSION)
    return DS_WIRE_WRONG_VERSION;

  volatile unsigned difference = !ds_wire_hello_init(&expected, DS_WIRE_ATTACH, token) || !*token;
  for (size_t i = 0; i < sizeof expected.token; i++)
    difference |= (uint8_t)(expected.token[i] ^ hello->token[i]);
  return difference ? DS_WIRE_WRONG_TOKEN : DS_WIRE_ACCEPTED;
}

void
ds_wire_welcome_init(DsWireWelcome *welcome, DsWireStatus status, uint32_t pid, const char *name)
{
  *welcome = (DsWireWelcome){.version = DS_WIRE_VERSION, .status = status};
  memcpy(welcome->magic, magic, sizeof magic);
  if (status == DS_WIRE_ACCEPTED || status == DS_WIRE_BUSY || status == DS_WIRE_FORBIDDEN) {
    welcome->pid = pid;
    snprintf(welcome->name, sizeof welcome->name, "%s", name);
  }
}

DsWireStatus
ds_wire_welcome_check(DsWireWelcome *welcome)
{
  welcome->name[sizeof welcome->name - 1] = '\0';
  welcome->api[sizeof welcome->api - 1] = '\0';
  if (memcmp(welcome->magic, magic, sizeof magic) != 0)
    return DS_WIRE_NOT_DRAWSCOPE;
  if (welcome->version != DS_WIRE_VERSION)
    return DS_WIRE_WRONG_VERSION;
  return welcome->status < DS_WIRE_NOT_DRAWSCOPE ? (DsWireStatus)welcome->status
                                                 : DS_WIRE_NOT_DRAWSCOPE;
}
