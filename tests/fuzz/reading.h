/* Makes and reads the sessions of the fuzzers, in a scratch folder. */
#pragma once

#include "db/ds-database.h"
#include "tests/fuzz/fuzz.h"

/* Writes a session's file in place of the last, and opens it. NULL if it is refused. */
DsDatabase *fuzz_open_session(const void *bytes, gsize size, gboolean has_sound_schema);

/* A session in place of the last, still open, that has recorded what an agent sent. */
DsDatabase *fuzz_record_session(GBytes *stream);

/* Runs on it the command that `choice` picks, and discards its output. */
void fuzz_read_session(DsDatabase *database, guint choice);
