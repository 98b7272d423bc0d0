/* Placing compilers' messages, and reading the values of overrides. */
#include "model/edits/ds-compile-log.h"
#include "model/edits/ds-edit.h"

static const char source[] = "#version 330\n"
                             "// shade is set by the vertex shader\n"
                             "in vec4 shade_count;\n"
                             "in vec4 shade;\n"
                             "void main() {}";

static void
test_messages_are_placed_at_their_lines(void)
{
  static const struct {
    const char *log;
    guint line;
    gboolean is_warning;
    const char *text;
  } cases[] = {
      {"0:4(12): error: `x' undeclared\n", 4, FALSE, "`x' undeclared"},
      {"0:2(1): preprocessor error: Unterminated #if", 2, FALSE, "Unterminated #if"},
      {"0:3(9): warning: `y' used uninitialized", 3, TRUE, "`y' used uninitialized"},
      {"0(5) : error C1008: undefined variable \"x\"", 5, FALSE, "undefined variable \"x\""},
      {"0(1) : warning C7568: unknown", 1, TRUE, "unknown"},
      {"ERROR: 0:3: 'x' : undeclared identifier \r\n", 3, FALSE, "'x' : undeclared identifier"},
      {"WARNING: 0:1: extension", 1, TRUE, "extension"},
      {"0:2: L0002: Undeclared variable 'x'", 2, FALSE, "L0002: Undeclared variable 'x'"},
      {"0:99999999999999999999(1): error: end", 5, FALSE, "end"},
      {"error: input `shade' has no output", 4, FALSE, "input `shade' has no output"},
      {"error: too many uniforms", 0, FALSE, "too many uniforms"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GArray) messages = ds_compile_log_parse(cases[i].log, source);
    const DsCompileMessage *message = (const DsCompileMessage *)messages->data;

    g_assert_cmpuint(messages->len, ==, 1);
    g_assert_cmpstr(message->text, ==, cases[i].text);
    g_assert_cmpuint(message->line, ==, cases[i].line);
    g_assert_cmpint(message->is_warning, ==, cases[i].is_warning);
  }
}

static void
test_a_value_is_read_as_the_panels_write_it(void)
{
  static const char *const faulty[] = {"", "1, x", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17"};
  g_autoptr(DsEdit) edit = ds_edit_new(DS_EDIT_CONSTANT, 1, 1, "turn", NULL);

  g_assert_true(ds_edit_set_numbers(edit, "(0.5, -2e1), (true, false)", NULL));
  g_autofree char *text = ds_edit_describe(edit);
  g_assert_cmpstr(text, ==, "turn = 0.5, -20, 1, 0");
  for (gsize i = 0; i < G_N_ELEMENTS(faulty); i++)
    g_assert_false(ds_edit_set_numbers(edit, faulty[i], NULL));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/edits/messages-are-placed-at-their-lines",
                  test_messages_are_placed_at_their_lines);
  g_test_add_func("/edits/a-value-is-read-as-the-panels-write-it",
                  test_a_value_is_read_as_the_panels_write_it);
  return g_test_run();
}
