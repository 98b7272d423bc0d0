/* Finds which event of B is each event of A. */
#pragma once

#include "model/compare/ds-facts.h"
#include "model/compare/ds-sequence.h"

/* Sets partners[side][i] to the index of the other side's event, or to DS_UNPAIRED. The caller
 * frees both. */
void ds_align(DsFacts *facts, guint *partners[2]);
