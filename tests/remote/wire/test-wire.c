/* The handshake, and the registry of listening programs. */
#include "remote/wire/ds-registry.h"

#include <errno.h>
#include <glib/gstdio.h>

static void
test_only_the_whole_token_is_accepted(void)
{
  DsWireHello hello;
  g_assert_true(ds_wire_hello_init(&hello, DS_WIRE_ATTACH, "secret"));
  g_assert_cmpint(ds_wire_hello_check(&hello, "secret"), ==, DS_WIRE_ACCEPTED);
  g_assert_cmpint(ds_wire_hello_check(&hello, "secre"), ==, DS_WIRE_WRONG_TOKEN);
  g_assert_cmpint(ds_wire_hello_check(&hello, "secrets"), ==, DS_WIRE_WRONG_TOKEN);

  g_assert_true(ds_wire_hello_init(&hello, DS_WIRE_ATTACH, ""));
  g_assert_cmpint(ds_wire_hello_check(&hello, ""), ==, DS_WIRE_WRONG_TOKEN);
  hello.version++;
  g_assert_cmpint(ds_wire_hello_check(&hello, "secret"), ==, DS_WIRE_WRONG_VERSION);
  hello.magic[0]++;
  g_assert_cmpint(ds_wire_hello_check(&hello, "secret"), ==, DS_WIRE_NOT_DRAWSCOPE);
}

static void
test_a_stranger_learns_nothing(void)
{
  DsWireWelcome welcome;
  ds_wire_welcome_init(&welcome, DS_WIRE_WRONG_TOKEN, 42, "game");
  g_assert_cmpint(ds_wire_welcome_check(&welcome), ==, DS_WIRE_WRONG_TOKEN);
  g_assert_cmpuint(welcome.pid, ==, 0);
  g_assert_cmpstr(welcome.name, ==, "");
}

static void
test_entries_are_private_and_stay_text(void)
{
  g_autofree char *folder = g_dir_make_tmp("drawscope-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "42", NULL);
  DsRegistryEntry entry = {42, 7877, "127.0.0.1", "secret", "game\nport=1", ""}, read;
  GStatBuf status;
  g_setenv(DS_ENV_REGISTRY, folder, TRUE);

  g_assert_true(ds_registry_publish(&entry));
  g_assert_no_errno(g_stat(path, &status));
  g_assert_cmpuint(status.st_mode & 0777, ==, 0600);
  g_assert_true(ds_registry_read(42, &read));
  g_assert_cmpint(read.port, ==, 7877);
  g_assert_cmpstr(read.token, ==, "secret");
  g_assert_cmpstr(read.name, ==, "game");
  ds_registry_withdraw(42);
  g_assert_false(ds_registry_read(42, &read));

  g_assert_no_errno(g_chmod(folder, 0777));
  g_assert_false(ds_registry_publish(&entry));
  g_assert_cmpint(errno, ==, EACCES);
  g_assert_no_errno(g_rmdir(folder));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/wire/only-the-whole-token-is-accepted", test_only_the_whole_token_is_accepted);
  g_test_add_func("/wire/a-stranger-learns-nothing", test_a_stranger_learns_nothing);
  g_test_add_func("/wire/entries-are-private-and-stay-text",
                  test_entries_are_private_and_stay_text);
  return g_test_run();
}
