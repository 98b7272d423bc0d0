/* The host against a peer on a socket pair, which sends what a sound agent never would. */
#include "remote/host/ds-live-target.h"

#include <sys/socket.h>

#include "tests/db/fixture.h"

typedef struct {
  int fd;
  DsTarget *target;
  gboolean ended;
  GError *verdict;
} Peer;

static const DsCaptureRequest frame_2 = {.frame = 2};
static const DsTargetPlan capture_frame_2 = {.captures = &frame_2, .n_captures = 1};

static GIOStream *
open_socket(gpointer socket, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable,
            GError **error)
{
  g_strlcpy(token, "secret", DS_WIRE_TOKEN_SIZE);
  return G_IO_STREAM(g_socket_connection_factory_create_connection(socket));
}

static void
on_ended(Peer *peer, const GError *verdict)
{
  peer->ended = TRUE;
  peer->verdict = verdict ? g_error_copy(verdict) : NULL;
}

static void
receive(const Peer *peer, void *data, size_t size)
{
  g_assert_cmpint(recv(peer->fd, data, size, MSG_WAITALL), ==, (gssize)size);
}

static void
send_stream(const Peer *peer, Fixture *f)
{
  g_assert_cmpint(send(peer->fd, f->stream.data, f->stream.length, MSG_NOSIGNAL), ==,
                  (gssize)f->stream.length);
  ds_buffer_reset(&f->stream);
}

static void
connect_peer(Peer *peer, Fixture *f, const DsTargetPlan *plan)
{
  DsLiveTarget *target = g_object_new(DS_TYPE_LIVE_TARGET, NULL);
  DsWireHello hello;
  int fds[2];

  g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM, 0, fds), ==, 0);
  *peer = (Peer){.fd = fds[0], .target = DS_TARGET(target)};
  g_signal_connect_swapped(target, "ended", G_CALLBACK(on_ended), peer);
  ds_live_target_start(target, "peer", plan, f->recorder);
  ds_live_target_attach(target,
                        &(DsEndpoint){"test", 42, open_socket, g_socket_new_from_fd(fds[1], NULL),
                                      g_object_unref, 0, 0});
  receive(peer, &hello, sizeof hello);
  g_assert_cmpint(ds_wire_hello_check(&hello, "secret"), ==, DS_WIRE_ACCEPTED);
}

static void
accept_host(Peer *peer, Fixture *f, const DsTargetPlan *plan)
{
  DsWireWelcome welcome;

  connect_peer(peer, f, plan);
  ds_wire_welcome_init(&welcome, DS_WIRE_ACCEPTED, 42, "game");
  ds_buffer_append(&f->stream, &welcome, sizeof welcome);
  put_introduction(&f->stream);
  put_frame(&f->stream, 1, 1, 0.1, 1, 1);
  send_stream(peer, f);
}

static void
wait_for_state(const Peer *peer, DsTargetState state)
{
  while (ds_target_get_state(peer->target) != state)
    g_main_context_iteration(NULL, TRUE);
}

/* `pattern` is of the verdict's message, and NULL for success. */
static void
assert_ends(Peer *peer, const char *pattern)
{
  wait_for_state(peer, DS_TARGET_ENDED);
  g_assert_true(peer->ended);
  if (!pattern)
    g_assert_no_error(peer->verdict);
  else if (!peer->verdict || !g_pattern_match_simple(pattern, peer->verdict->message))
    g_error("Expected “%s”, got “%s”", pattern, peer->verdict ? peer->verdict->message : "success");
  g_clear_error(&peer->verdict);
  g_object_unref(peer->target);
  close(peer->fd);
}

static void
assert_command(const Peer *peer, DsRecordType type, const char *field, const char *expected)
{
  DsWireHeader header;
  receive(peer, &header, sizeof header);
  g_assert_cmpuint(header.type, ==, type);

  void *payload = g_malloc(header.size);
  receive(peer, payload, header.size);
  g_autoptr(GBytes) bytes = g_bytes_new_take(payload, header.size);
  g_autoptr(DsValue) command = ds_value_parse(bytes, NULL, NULL, NULL);
  g_assert_nonnull(command);
  g_autofree char *value = field ? ds_value_to_string(ds_value_lookup(command, field)) : NULL;
  g_assert_cmpstr(value, ==, expected);
}

static void
test_sends_the_plan_before_start(Fixture *f, gconstpointer data)
{
  DsTargetPlan plan = {
      .config.force_source = TRUE, .captures = &frame_2, .n_captures = 1, .frame_limit = 9};
  Peer peer;

  accept_host(&peer, f, &plan);
  assert_command(&peer, DS_COMMAND_CONFIGURE, "force_source", "true");
  assert_command(&peer, DS_COMMAND_CAPTURE, "frame", "2");
  assert_command(&peer, DS_COMMAND_START, "frame_limit", "9");
  wait_for_state(&peer, DS_TARGET_RUNNING);
  g_assert_cmpstr(ds_target_get_name(peer.target), ==, "game");

  ds_target_capture(peer.target, &(DsCaptureRequest){.budget = 500});
  assert_command(&peer, DS_COMMAND_CAPTURE, "budget", "500");
  wait_for_state(&peer, DS_TARGET_CAPTURING);
  ds_target_cancel_capture(peer.target);
  assert_command(&peer, DS_COMMAND_CANCEL, NULL, NULL);
  wait_for_state(&peer, DS_TARGET_RUNNING);

  put_goodbye(&f->stream, "limit");
  send_stream(&peer, f);
  assert_ends(&peer, NULL);
  assert_sql(f->path, "SELECT target, frames, ending FROM runs", "test|1|limit");
}

static void
test_names_each_refusal(Fixture *f, gconstpointer data)
{
  static const struct {
    DsWireStatus status;
    guint32 version, pid;
    gsize size;
    const char *message;
  } cases[] = {
      {DS_WIRE_WRONG_TOKEN, DS_WIRE_VERSION, 42, sizeof(DsWireWelcome), "*token*"},
      {DS_WIRE_FORBIDDEN, DS_WIRE_VERSION, 42, sizeof(DsWireWelcome), "*forbidden inspection"},
      {DS_WIRE_WRONG_VERSION, DS_WIRE_VERSION + 1, 42, 12, "*update Drawscope"},
      {DS_WIRE_WRONG_VERSION, DS_WIRE_VERSION - 1, 42, 12, "*update the agent"},
      {DS_WIRE_ACCEPTED, DS_WIRE_VERSION, 43, sizeof(DsWireWelcome),
       "*not the agent of process 42"},
      {DS_WIRE_ACCEPTED, DS_WIRE_VERSION, 42, 20, "*not the agent of process 42"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    DsWireWelcome welcome;
    Peer peer;
    connect_peer(&peer, f, NULL);
    ds_wire_welcome_init(&welcome, cases[i].status, cases[i].pid, "game");
    welcome.version = cases[i].version;
    ds_buffer_append(&f->stream, &welcome, cases[i].size);
    send_stream(&peer, f);
    shutdown(peer.fd, SHUT_WR);
    assert_ends(&peer, cases[i].message);
  }
  assert_sql(f->path, "SELECT count(*) FROM runs", "0");
}

static void
begin_capturing(Peer *peer, Fixture *f)
{
  accept_host(peer, f, &capture_frame_2);
  put_capture_begin(&f->stream, 2);
  put_draw(&f->stream, 1, 1);
  send_stream(peer, f);
  wait_for_state(peer, DS_TARGET_CAPTURING);
}

static void
test_keeps_what_came_before_a_cut(Fixture *f, gconstpointer data)
{
  Peer peer;

  begin_capturing(&peer, f);
  put_draw(&f->stream, 2, 2);
  f->stream.length -= 5;
  send_stream(&peer, f);
  shutdown(peer.fd, SHUT_WR);
  assert_ends(&peer, "*crashed*");
  assert_sql(f->path, "SELECT events, complete FROM captures; SELECT ending FROM runs", "1|0;cut");
  assert_sound(f->database);
}

static void
test_ending_waits_for_the_capture(Fixture *f, gconstpointer data)
{
  Peer peer;

  begin_capturing(&peer, f);
  ds_target_end(peer.target);
  wait_for_state(&peer, DS_TARGET_ENDING);
  put_draw(&f->stream, 2, 2);
  put_capture_end(&f->stream, 2, FALSE);
  send_stream(&peer, f);
  assert_ends(&peer, NULL);
  assert_sql(f->path, "SELECT events, complete FROM captures", "2|1");
}

static void
test_ending_twice_does_not_wait(Fixture *f, gconstpointer data)
{
  Peer peer;

  begin_capturing(&peer, f);
  ds_target_end(peer.target);
  ds_target_end(peer.target);
  assert_ends(&peer, "The capture of frame 2 is incomplete*");
  assert_sql(f->path, "SELECT complete FROM captures", "0");
}

static void
test_a_discarded_capture_is_a_missed_frame(Fixture *f, gconstpointer data)
{
  Peer peer;

  accept_host(&peer, f, &capture_frame_2);
  put_capture_begin(&f->stream, 2);
  put_capture_end(&f->stream, 2, TRUE);
  put_goodbye(&f->stream, "exit");
  send_stream(&peer, f);
  assert_ends(&peer, "*ended after 1 frame, before frame 2*--delimiter*");
}

static void
test_refuses_a_malformed_stream(Fixture *f, gconstpointer data)
{
  Peer peer;

  accept_host(&peer, f, NULL);
  ds_buffer_append(&f->stream, &(DsWireHeader){DS_RECORD_BLOB, G_MAXUINT32}, sizeof(DsWireHeader));
  send_stream(&peer, f);
  assert_ends(&peer, "*too large");

  accept_host(&peer, f, NULL);
  ds_buffer_append(&f->stream, &(DsWireHeader){DS_RECORD_FRAME, 0}, sizeof(DsWireHeader));
  send_stream(&peer, f);
  assert_ends(&peer, "*malformed*");
  assert_sql(f->path, "SELECT frames FROM runs", "1;1");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixture_add_test("/link/sends-the-plan-before-start", test_sends_the_plan_before_start);
  fixture_add_test("/link/names-each-refusal", test_names_each_refusal);
  fixture_add_test("/link/keeps-what-came-before-a-cut", test_keeps_what_came_before_a_cut);
  fixture_add_test("/link/ending-waits-for-the-capture", test_ending_waits_for_the_capture);
  fixture_add_test("/link/ending-twice-does-not-wait", test_ending_twice_does_not_wait);
  fixture_add_test("/link/a-discarded-capture-is-a-missed-frame",
                   test_a_discarded_capture_is_a_missed_frame);
  fixture_add_test("/link/refuses-a-malformed-stream", test_refuses_a_malformed_stream);
  return g_test_run();
}
