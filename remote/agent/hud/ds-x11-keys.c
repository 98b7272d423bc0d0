/* The few types and values of Xlib that this needs are declared here, as in ds-glx.c. */
#include "remote/agent/hud/ds-x11-keys.h"

#include "remote/agent/hud/ds-hud.h"

#include <stdatomic.h>

#define N_KEYCODES 256

enum {
  KEY_PRESS = 2,
  KEY_RELEASE = 3,
  FOCUS_OUT = 10,
  NO_EXPOSE = 14
};

/* An XKeyEvent. Every event begins like it, as far as `window`. */
typedef struct {
  int type;
  unsigned long serial;
  int send_event;
  void *display;
  unsigned long window, root, subwindow, time;
  int x, y, x_root, y_root;
  unsigned state, keycode;
  int same_screen;
} Event;

/* Whoever gets a key's press also gets its repeats and its release, so no key is left stuck. */
static struct {
  atomic_bool down, taken;
  atomic_ulong released;
} keys[N_KEYCODES];

static atomic_bool reads_events, gets_releases;

bool
ds_x11_reads_events(void)
{
  return reads_events;
}

static bool
offer(Event *event)
{
  if (!ds_hud_is_listening())
    return false;
  unsigned long (*look_up)(Event *, int) =
      (unsigned long (*)(Event *, int))ds_platform_find("XLookupKeysym");
  return look_up && ds_hud_press((DsKey){event->state & DS_KEY_MODIFIERS, look_up(event, 0)});
}

static bool
is_taken(Event *event)
{
  unsigned code = event->keycode % N_KEYCODES;
  if (event->type == KEY_RELEASE) {
    gets_releases = true;
    keys[code].released = event->time;
    keys[code].down = false;
    return keys[code].taken;
  }

  /* A repeat has no release before it, or one with the same time. */
  bool repeat =
      gets_releases && event->time && (keys[code].down || keys[code].released == event->time);
  keys[code].down = true;
  if (!repeat)
    keys[code].taken = offer(event);
  return keys[code].taken;
}

/* The program may have been told that an event is waiting, so one must arrive. A NoExpose says only
 * that there is nothing to redraw. */
static void
filter(Event *event, bool found)
{
  reads_events = true;
  if (!found)
    return;
  for (size_t i = 0; event->type == FOCUS_OUT && i < N_KEYCODES; i++)
    keys[i].down = false;
  if ((event->type == KEY_PRESS || event->type == KEY_RELEASE) && is_taken(event))
    *event = (Event){.type = NO_EXPOSE,
                     .serial = event->serial,
                     .display = event->display,
                     .window = event->window};
}

#define ALWAYS true
#define IF_TRUE (result != 0)

/* `parameters` names the event `event`, and the arguments follow. */
#define WRAP(name, found, parameters, ...)                                                         \
  static int(*real_##name) parameters; /* NOLINT(bugprone-macro-parentheses) */                    \
  static int wrap_##name parameters                                                                \
  {                                                                                                \
    int result = real_##name(__VA_ARGS__);                                                         \
    filter(event, found);                                                                          \
    return result;                                                                                 \
  }

// clang-format off
WRAP(XNextEvent, ALWAYS, (void *display, Event *event), display, event)
WRAP(XMaskEvent, ALWAYS, (void *display, long mask, Event *event), display, mask, event)
WRAP(XCheckMaskEvent, IF_TRUE, (void *display, long mask, Event *event), display, mask, event)
WRAP(XCheckTypedEvent, IF_TRUE, (void *display, int type, Event *event), display, type, event)
WRAP(XIfEvent, ALWAYS, (void *display, Event *event, DsProc test, char *data),
     display, event, test, data)
WRAP(XCheckIfEvent, IF_TRUE, (void *display, Event *event, DsProc test, char *data),
     display, event, test, data)
WRAP(XWindowEvent, ALWAYS, (void *display, unsigned long window, long mask, Event *event),
     display, window, mask, event)
WRAP(XCheckWindowEvent, IF_TRUE, (void *display, unsigned long window, long mask, Event *event),
     display, window, mask, event)
WRAP(XCheckTypedWindowEvent, IF_TRUE, (void *display, unsigned long window, int type, Event *event),
     display, window, type, event)

static int (*real_XPending)(void *);
static int (*real_XQueryKeymap)(void *, unsigned char *);
// clang-format on

static int
wrap_XPending(void *display)
{
  reads_events = true;
  return real_XPending(display);
}

static int
wrap_XQueryKeymap(void *display, unsigned char *bits)
{
  int result = real_XQueryKeymap(display, bits);
  for (unsigned code = 0; ds_hud_is_listening() && code < N_KEYCODES; code++)
    if (keys[code].down && gets_releases ? keys[code].taken : ds_hud_has_keyboard())
      bits[code / 8] &= (unsigned char)~(1U << code % 8);
  return result;
}

const DsHook ds_x11_key_hooks[] = {
    DS_HOOK(XCheckIfEvent),     DS_HOOK(XCheckMaskEvent),
    DS_HOOK(XCheckTypedEvent),  DS_HOOK(XCheckTypedWindowEvent),
    DS_HOOK(XCheckWindowEvent), DS_HOOK(XIfEvent),
    DS_HOOK(XMaskEvent),        DS_HOOK(XNextEvent),
    DS_HOOK(XPending),          DS_HOOK(XQueryKeymap),
    DS_HOOK(XWindowEvent),      {0},
};
