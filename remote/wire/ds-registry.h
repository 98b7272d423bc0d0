/* The files through which agents tell hosts of the same user where they listen. */
#pragma once

#include "remote/wire/ds-wire.h"

#define DS_REGISTRY_PATH_SIZE 512

/* Names another folder for the registry, at both ends. */
#define DS_ENV_REGISTRY "DRAWSCOPE_RUNTIME_DIR"

/* A killed program leaves its entry behind, so only a handshake proves that one is alive. */
typedef struct {
  int pid;
  int port;
  char address[64]; /* numeric */
  char token[DS_WIRE_TOKEN_SIZE];
  char name[DS_WIRE_NAME_SIZE];
  char launch[64]; /* the program's DS_ENV_LAUNCH, or empty */
} DsRegistryEntry;

/* Names the folder, which holds a file per process, called by its pid. The folder is made if need
 * be. False, with errno set, if that fails or if the folder is not private to this user. */
bool ds_registry_folder(char path[DS_REGISTRY_PATH_SIZE]);

/* The entry appears whole or not at all. False, with errno set, on failure. */
bool ds_registry_publish(const DsRegistryEntry *entry);
bool ds_registry_read(int pid, DsRegistryEntry *entry);
void ds_registry_withdraw(int pid);

/* For the text of an entry that was read some other way. */
bool ds_registry_parse(const char *text, int pid, DsRegistryEntry *entry);
