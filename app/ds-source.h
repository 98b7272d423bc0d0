/* Where a document comes from: a session file, a program to launch, or a process to attach to. */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

typedef enum {
  DS_SOURCE_FILE,            /* argv[0] is the session */
  DS_SOURCE_PROGRAM,         /* argv is the command */
  DS_SOURCE_FILE_OR_PROGRAM, /* whichever argv[0] turns out to be */
  DS_SOURCE_PROCESS,         /* argv[0] is its name */
} DsSourceKind;

/* Reference counted. All but `kind` and `argv` may be zero. */
typedef struct {
  DsSourceKind kind;
  GStrv argv;
  char *folder;
  GStrv environment;
  char *delimiter;
  gboolean force_source;
  guint capture_frame;
  int pid;
  DsMachine *machine; /* NULL for this one */
} DsSource;

DsSource *ds_source_new(DsSourceKind kind, const char *const *argv);
DsSource *ds_source_ref(DsSource *self);
void ds_source_unref(DsSource *self);

DsSource *ds_source_new_demo(GError **error);
DsSource *ds_source_new_process(DsMachine *machine, const DsProgram *program);

/* From the texts of the launch dialog, which are quoted as in a shell but never given to one. */
DsSource *ds_source_parse(DsMachine *machine, const char *program, const char *arguments,
                          const char *folder, const char *environment, GError **error);

/* Launches the program, or attaches to the process. Does not block. */
DsTarget *ds_source_start(const DsSource *self, const DsTargetPlan *plan, DsRecorder *recorder,
                          GError **error);

/* Whether both stand for a program of the same name on the same machine. */
gboolean ds_source_is_same_program(const DsSource *self, const DsSource *other);

/* Turns DS_SOURCE_FILE_OR_PROGRAM into one or the other. Reads the disk. */
void ds_source_resolve(DsSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsSource, ds_source_unref)

G_END_DECLS
