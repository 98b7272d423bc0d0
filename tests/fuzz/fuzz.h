/* What the fuzzers share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a session in a scratch folder, with nothing at it. */
const char *fuzz_fresh_path(void);

/* Runs the reading commands that `choice` picks on that session, and discards their output. */
void fuzz_read_session(const char *path, unsigned choice);
