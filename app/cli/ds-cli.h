/* What the subcommands of drawscope-cli share: options, errors, JSON and tables. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#include "db/ds-database.h"
#include "model/ds-error.h"
#include "model/ds-json.h"

G_BEGIN_DECLS

typedef enum {
  DS_EXIT_SUCCESS = 0,
  DS_EXIT_DIFFERENT = 1, /* a difference, or a failed check */
  DS_EXIT_ERROR = 2,
} DsExit;

/* One invocation of a subcommand. main() owns and frees everything in it. */
typedef struct {
  const char *name;
  const char *usage;
  const char *summary;
  GStrv arguments; /* all of them; after ds_cli_parse(), those that are not options */
  guint n_arguments;
  gboolean json;
} DsCli;

/* A subcommand that sets `error` returns DS_EXIT_ERROR, and main() prints the message. */
typedef DsExit DsCommand(DsCli *cli, GError **error);

DsCommand ds_cli_advise;
DsCommand ds_cli_batches;
DsCommand ds_cli_blob;
DsCommand ds_cli_buffer;
DsCommand ds_cli_calls;
DsCommand ds_cli_catalogue;
DsCommand ds_cli_check;
DsCommand ds_cli_constant;
DsCommand ds_cli_counters;
DsCommand ds_cli_diagnose;
DsCommand ds_cli_diagnoses;
DsCommand ds_cli_diff;
DsCommand ds_cli_edits;
DsCommand ds_cli_events;
DsCommand ds_cli_experiments;
DsCommand ds_cli_export;
DsCommand ds_cli_extract;
DsCommand ds_cli_geometry;
DsCommand ds_cli_history;
DsCommand ds_cli_hitches;
DsCommand ds_cli_image;
DsCommand ds_cli_info;
DsCommand ds_cli_link;
DsCommand ds_cli_log;
DsCommand ds_cli_merge;
DsCommand ds_cli_note;
DsCommand ds_cli_passes;
DsCommand ds_cli_pixel;
DsCommand ds_cli_profile;
DsCommand ds_cli_ps;
DsCommand ds_cli_record;
DsCommand ds_cli_report;
DsCommand ds_cli_resources;
DsCommand ds_cli_run;
DsCommand ds_cli_state;
DsCommand ds_cli_statistics;
DsCommand ds_cli_why;

/* As `max_arguments`: the arguments are a program's command line, and options end where it begins.
 */
#define DS_CLI_PROGRAM G_MAXUINT

/* Parses `entries` (which may be NULL), --json and --help, and counts what is left. */
gboolean ds_cli_parse(DsCli *cli, const GOptionEntry *entries, guint min_arguments,
                      guint max_arguments, GError **error);

/* Opens a session for reading, and warns of what it lacks. */
DsDatabase *ds_cli_open_path(const char *path, GError **error);

/* The same for FILE or FILE:K. `capture` is 0 if there is no K. */
DsDatabase *ds_cli_open_side(const char *text, guint *capture, GError **error);

/* Parses as above for a subcommand whose one argument is a session, and opens that for reading. */
DsDatabase *ds_cli_open(DsCli *cli, const GOptionEntry *entries, GError **error);

/* Reads the value of `option` as a whole number. A NULL `text` leaves `number` as it is. */
gboolean ds_cli_parse_number(const char *option, const char *text, guint64 min, guint64 max,
                             guint64 *number, GError **error);

/* Checks that `text` is NULL or one of `choices`, and lists them if not. */
gboolean ds_cli_parse_choice(const char *option, const char *text, const char *const *choices,
                             GError **error);

/* The position of `text` among `choices`; 0 for NULL. */
guint ds_cli_find_choice(const char *text, const char *const *choices);

/* A number from 0, or a fraction such as 2/255. With `percent`, a "%" may follow. */
gboolean ds_cli_parse_amount(const char *option, const char *text, double *amount,
                             gboolean *percent, GError **error);

/* The value of --at, which may be NULL. */
gboolean ds_cli_parse_pixel(const char *text, guint *x, guint *y, GError **error);

/* The words of a repeated option that takes WORD[,WORD…], or NULL if it was not given. An empty
 * value is an empty word. */
GStrv ds_cli_split_lists(GStrv lists);

/* clang-format off */
#define DS_RUN_OPTION(text) \
  {"run", 0, 0, G_OPTION_ARG_STRING, (void *)(text), \
   N_("The run (default: that of the last capture, or else the longest)"), "N"}
/* clang-format on */

/* Sets a DS_ERROR_INVALID error, and returns DS_EXIT_ERROR. */
DsExit ds_cli_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Text that is safe on a terminal: control characters become escapes, but for newlines and tabs
 * when `multiline`. */
char *ds_cli_escape(const char *text, gboolean multiline);

/* An array of guint in the form "3, 7-12, 40", cut short if it is long. */
char *ds_cli_format_runs(GArray *numbers);

/* Prints a line, escaped, on standard output; or on standard error after the program's name. */
void ds_cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void ds_cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

void ds_json_print(JsonBuilder *json);

/* Aligned columns. A heading that starts with '>' is of a column aligned to the right. */
typedef struct _DsTable DsTable;
DsTable *ds_table_new(const char *heading, ...) G_GNUC_NULL_TERMINATED;
void ds_table_add_column(DsTable *table, const char *heading);
/* Fills the next cell, row by row. */
void ds_table_add(DsTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ds_table_take(DsTable *table, char *text);
/* A dash if it is DS_UNKNOWN. */
void ds_table_add_count(DsTable *table, gint64 count);
void ds_table_print(DsTable *table);
void ds_table_free(DsTable *table);

/* With --json, ends and prints the array that `json` has open; otherwise prints the table. */
DsExit ds_cli_print_list(const DsCli *cli, JsonBuilder *json, DsTable *table);
/* Prints DsLogLines as a table. */
void ds_cli_print_log(GPtrArray *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsTable, ds_table_free)

G_END_DECLS
