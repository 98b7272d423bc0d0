/* Launching as the workbench does, with a folder and an environment. */
#include "remote/host/ds-local.h"

#include <glib/gstdio.h>

#include "remote/host/ds-processes.h"
#include "remote/wire/ds-registry.h"
#include "tests/db/fixture.h"

typedef struct {
  DsTarget *target;
  GString *output;
  int code;
} Launch;

static void
on_output(Launch *launch, int fd, GBytes *bytes)
{
  g_string_append_len(launch->output, g_bytes_get_data(bytes, NULL),
                      (gssize)g_bytes_get_size(bytes));
}

static void
on_ended(Launch *launch, const GError *verdict)
{
  launch->code = verdict ? verdict->code : -1;
}

static void
start(Launch *launch, Fixture *f, const char *script, const char *const *environment)
{
  g_autofree char *path = g_build_filename(f->folder, "my script", NULL);
  DsCommandLine command = {(const char *[]){"./my script", "a  b", NULL}, f->folder, environment,
                           FALSE};
  g_autoptr(GError) error = NULL;

  g_setenv(DS_ENV_REGISTRY, f->folder, TRUE);
  g_file_set_contents(path, script, -1, NULL);
  g_chmod(path, 0700);
  *launch = (Launch){.target = ds_local_launch(&command, NULL, f->recorder, &error),
                     .output = g_string_new(NULL)};
  g_assert_no_error(error);
  g_signal_connect_swapped(launch->target, "output", G_CALLBACK(on_output), launch);
  g_signal_connect_swapped(launch->target, "ended", G_CALLBACK(on_ended), launch);
}

static void
wait_for_line(const Launch *launch)
{
  while (!strchr(launch->output->str, '\n'))
    g_main_context_iteration(NULL, TRUE);
}

/* Returns the output. */
static char *
finish(Launch *launch)
{
  while (ds_target_get_state(launch->target) != DS_TARGET_ENDED)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpint(launch->code, ==, DS_ERROR_NO_GRAPHICS);
  g_object_unref(launch->target);
  return g_string_free(launch->output, FALSE);
}

static void
test_passes_arguments_folder_and_environment(Fixture *f, gconstpointer data)
{
  Launch launch;

  start(&launch, f, "#!/bin/sh\necho \"$1|$WORDS|$(ls -d my*)|$LD_PRELOAD\"",
        (const char *[]){"WORDS=x=y z", "LD_PRELOAD=libdl.so.2", NULL});
  g_autofree char *output = finish(&launch);
  g_assert_true(g_pattern_match_simple(
      "a  b|x=y z|my script|libdl.so.2:/*/libdrawscope-agent*.so\n", output));
}

static void
test_refuses_a_bad_folder_or_environment(Fixture *f, gconstpointer data)
{
  const char *const argv[] = {"true", NULL};
  g_autoptr(GError) error = NULL;

  g_setenv(DS_ENV_REGISTRY, f->folder, TRUE);
  g_assert_null(
      ds_local_launch(&(DsCommandLine){argv, f->path, NULL, FALSE}, NULL, f->recorder, &error));
  g_assert_true(g_str_has_prefix(error->message, "The folder"));
  g_clear_error(&error);
  g_assert_null(ds_local_launch(&(DsCommandLine){argv, NULL, (const char *[]){"oops", NULL}, FALSE},
                                NULL, f->recorder, &error));
  g_assert_error(error, DS_ERROR, DS_ERROR_INVALID);
}

static void
test_ending_reaches_every_process(Fixture *f, gconstpointer data)
{
  Launch launch;

  start(&launch, f,
        "#!/bin/sh\n"
        "in_session=$(env -i sleep 600 >/dev/null & echo $!)\n"
        "marked=$(setsid sleep 600 >/dev/null & echo $!)\n"
        "trap '' TERM\n"
        "env -i setsid sleep 600 &\n"
        "echo $$ $! $in_session $marked; wait",
        NULL);
  wait_for_line(&launch);
  ds_target_end(launch.target);
  g_autofree char *output = finish(&launch);
  g_auto(GStrv) pids = g_strsplit(output, " ", -1);
  g_assert_cmpuint(g_strv_length(pids), ==, 4);
  for (char **pid = pids; *pid; pid++)
    g_assert_false(ds_process_is_alive((int)g_ascii_strtoll(*pid, NULL, 10)));
}

static void
test_a_detached_program_can_still_write(Fixture *f, gconstpointer data)
{
  g_autofree char *go = g_build_filename(f->folder, "go", NULL);
  g_autofree char *done = g_build_filename(f->folder, "done", NULL);
  Launch launch;

  start(&launch, f,
        "#!/bin/sh -e\necho $$\nuntil [ -e go ]; do sleep 0.05; done\nseq 100000\nseq 100000 "
        ">&2\ntouch done",
        NULL);
  wait_for_line(&launch);
  ds_target_detach(launch.target);
  g_autofree char *pid = finish(&launch);
  g_file_set_contents(go, "", 0, NULL);
  while (ds_process_is_alive((int)g_ascii_strtoll(pid, NULL, 10)))
    g_usleep(G_USEC_PER_SEC / 20);
  g_assert_true(g_file_test(done, G_FILE_TEST_EXISTS));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/launch/passes-arguments-folder-and-environment",
                   test_passes_arguments_folder_and_environment);
  fixture_add_test("/launch/refuses-a-bad-folder-or-environment",
                   test_refuses_a_bad_folder_or_environment);
  fixture_add_test("/launch/ending-reaches-every-process", test_ending_reaches_every_process);
  fixture_add_test("/launch/a-detached-program-can-still-write",
                   test_a_detached_program_can_still_write);
  return g_test_run();
}
