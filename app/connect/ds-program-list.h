/* What the connection dialog offers on one machine: running programs, and debuggable apps. */
#pragma once

#include <adwaita.h>

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

/* Emits "changed" with the selection, and "activated" for a double click or Enter. */
#define DS_TYPE_PROGRAM_LIST (ds_program_list_get_type())
G_DECLARE_FINAL_TYPE(DsProgramList, ds_program_list, DS, PROGRAM_LIST, AdwBin)

/* `programs` holds DsProgram. Either may be NULL. The selection is kept where it can be. */
void ds_program_list_set(DsProgramList *self, GPtrArray *programs, const char *const *packages);

/* What is selected; at most one of the two is not NULL. */
const DsProgram *ds_program_list_get_program(DsProgramList *self);
const char *ds_program_list_get_package(DsProgramList *self);

/* FALSE if nothing is selected. */
gboolean ds_program_list_focus(DsProgramList *self);

G_END_DECLS
