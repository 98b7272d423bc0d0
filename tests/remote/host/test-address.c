/* Reading the addresses of targets. */
#include "remote/host/machine/ds-address.h"

static void
test_reads_each_part(void)
{
  static const DsAddress cases[] = {
      {DS_TRANSPORT_LOCAL, "local", NULL, NULL, 0},
      {DS_TRANSPORT_TCP, "tcp://board.lan", NULL, "board.lan", 0},
      {DS_TRANSPORT_TCP, "tcp://[::1]:7900", NULL, "::1", 7900},
      {DS_TRANSPORT_SSH, "ssh://my_board/", NULL, "my_board", 0},
      {DS_TRANSPORT_SSH, "SSH://a.b@corp@board:65535", "a.b@corp", "board", 65535},
      {DS_TRANSPORT_ADB, "adb://", NULL, NULL, 0},
      {DS_TRANSPORT_ADB, "adb://127.0.0.1:5555", NULL, "127.0.0.1:5555", 0},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(DsAddress) address = ds_address_parse(cases[i].text, NULL);
    g_assert_nonnull(address);
    g_assert_cmpint(address->transport, ==, cases[i].transport);
    g_assert_cmpstr(address->user, ==, cases[i].user);
    g_assert_cmpstr(address->host, ==, cases[i].host);
    g_assert_cmpint(address->port, ==, cases[i].port);
  }
}

static void
test_names_each_fault(void)
{
  static const char *const cases[][2] = {
      {"", "*write local*"},        {"board", "*write local*"},
      {"tcp://", "*no host"},       {"tcp://:7876", "*no host"},
      {"tcp://::1", "*brackets"},   {"tcp://[::1", "*host name"},
      {"tcp://[::1]x", "*port*"},   {"tcp://a:0", "*port*"},
      {"tcp://a:65536", "*port*"},  {"tcp://a:", "*port*"},
      {"tcp://me@a", "*only ssh*"}, {"ssh://-v", "*host name"},
      {"ssh://a;b", "*host name"},  {"ssh://a/path", "*host name"},
      {"ssh://-v@a", "*user name"}, {"ssh://$me@a", "*user name"},
      {"adb://a\nb", "*serial*"},   {"ssh://me:hunter2@a", "*password*"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(ds_address_parse(cases[i][0], &error));
    if (!g_pattern_match_simple(cases[i][1], error->message))
      g_error("Expected “%s”, got “%s”", cases[i][1], error->message);
    g_assert_null(strstr(error->message, "hunter2"));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/address/reads-each-part", test_reads_each_part);
  g_test_add_func("/address/names-each-fault", test_names_each_fault);
  return g_test_run();
}
