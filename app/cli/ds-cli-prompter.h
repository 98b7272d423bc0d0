/* Questions on the controlling terminal, whatever standard input and output are, or through the
 * program that SSH_ASKPASS names. */
#pragma once

#include "remote/host/machine/ds-prompter.h"

G_BEGIN_DECLS

/* NULL if there is neither. */
DsPrompter *ds_cli_prompter_new(void);

/* Whether a question is on the terminal now, which progress must not overwrite. */
gboolean ds_cli_is_prompting(void);

G_END_DECLS
