/* Finding the events of one frame in another. */
#include <glib.h>

#include "model/codec/ds-join.h"

/* Each word is an event, whose letters are what it is known by, the least exact first: its program,
 * state, size, bindings and values. The result has the position of each event's partner. */
static DsEventKey *
parse(const char *text, guint *count)
{
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  DsEventKey *keys = g_new0(DsEventKey, g_strv_length(words) + 1);

  for (*count = 0; words[*count]; ++*count) {
    guint64 hash = 0;
    for (int i = 0; i < DS_N_LIKENESSES; i++)
      keys[*count].hashes[DS_N_LIKENESSES - 1 - i] = hash = hash << 8 | (guint8)words[*count][i];
  }
  return keys;
}

static void
assert_join(const char *reference, const char *frame, const char *expected)
{
  guint n_before, n_after;
  g_autofree DsEventKey *before = parse(reference, &n_before), *after = parse(frame, &n_after);
  g_autofree uint32_t *partners = g_new(uint32_t, n_after + 1);
  g_autofree char *found = g_malloc0(n_after + 1);

  g_assert_true(ds_join(before, n_before, after, n_after, partners));
  for (guint i = 0; i < n_after; i++)
    found[i] = partners[i] == DS_UNJOINED ? '-' : (char)('0' + partners[i]);
  g_assert_cmpstr(found, ==, expected);
}

static void
test_equal_events_pair_in_order(void)
{
  assert_join("aaaaa aaaaa baaaa", "aaaaa aaaaa baaaa", "012");
  assert_join("aaaaa aaaaa", "aaaaa aaaaa aaaaa", "01-");
  assert_join("", "aaaaa", "-");
  assert_join("aaaaa", "", "");
}

static void
test_events_may_come_go_and_change_places(void)
{
  assert_join("aaaa1 baaa1 caaa1", "caaa2 daaa2 aaaa2", "2-0");
  assert_join("aaaa1 aaaa2 aaaa3", "aaaa3 aaaa1", "20");
  assert_join("aaa11 aaa21 aaa31", "aaa32 aaa22", "21");
}

static void
test_a_changed_event_is_found_unless_that_would_be_a_guess(void)
{
  assert_join("aa111 ab111", "ab222 aa222", "10");
  assert_join("a1111 b1111", "a2222 b2222", "01");
  assert_join("aa111 aa211", "aa311", "-");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/join/equal", test_equal_events_pair_in_order);
  g_test_add_func("/join/moving", test_events_may_come_go_and_change_places);
  g_test_add_func("/join/changed", test_a_changed_event_is_found_unless_that_would_be_a_guess);
  return g_test_run();
}
