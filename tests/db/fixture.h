/* A session that is being recorded in a scratch folder. */
#pragma once

#include "db/ds-database.h"
#include "model/ds-error.h"
#include "tests/db/records.h"

typedef struct {
  char *folder, *path;
  DsDatabase *database;
  DsSession *session;
  DsRecorder *recorder;
  DsBuffer stream;
} Fixture;

void fixture_add_test(const char *name, void (*test)(Fixture *, gconstpointer));

/* Replaces the database with another, which it takes. */
void fixture_use(Fixture *fixture, DsDatabase *database);
guint fixture_begin_run(Fixture *fixture);

/* Appends the records in `stream` to a run, and empties it. */
gboolean fixture_try_feed(Fixture *fixture, guint run, GError **error);
void fixture_feed(Fixture *fixture, guint run);
void fixture_add_capture(Fixture *fixture, guint run, guint frame, guint draws);

/* Closes the session and opens it for reading, after running `sql` on it unless that is NULL. */
void fixture_reopen(Fixture *fixture, const char *sql);

/* Runs SQL as another program would. Columns are joined by '|', and rows by ';'. */
char *run_sql(const char *path, const char *sql);
void assert_sql(const char *path, const char *sql, const char *expected);
void assert_files(const char *folder, const char *expected);
void assert_sound(DsDatabase *database);
/* Clears the error, whose message must hold `words`. In them, '*' stands for any text. */
void assert_says(GError **error, const char *words);

gboolean try_add_note(DsDatabase *database, const char *text, GError **error);
void add_note(DsDatabase *database, const char *text);
