/* Changes of GL state that last for one draw. They need the capture lock and the guard. */
#pragma once

#include "remote/agent/ds-context.h"

#define DS_NO_UNIT (-1)

/* Of state that GL keeps for each draw buffer or viewport, these change the first alone. */
typedef enum {
  DS_CHANGE_CAPABILITY,         /* `name`, on `unit` */
  DS_CHANGE_INDEXED_CAPABILITY, /* `name`, with the index `target` */
  DS_CHANGE_SCISSOR,
  DS_CHANGE_VIEWPORT,
  DS_CHANGE_POLYGON_MODE, /* front, back */
  DS_CHANGE_COLOR_MASK,
  DS_CHANGE_BLEND_FUNCTION, /* source and destination for colour, then for alpha */
  DS_CHANGE_BLEND_EQUATION, /* colour, alpha */
  DS_CHANGE_CLEAR_COLOR,
  DS_CHANGE_FOG_COLOR,
  DS_CHANGE_FOG,               /* the parameter `name` */
  DS_CHANGE_UNPACKING,         /* the parameter `name` */
  DS_CHANGE_FRAMEBUFFER,       /* the one for drawing */
  DS_CHANGE_BUFFER,            /* bound to `target` */
  DS_CHANGE_TEXTURE,           /* bound to `target` on `unit` */
  DS_CHANGE_TEXTURE_PARAMETER, /* `name` of that texture */
  DS_CHANGE_SAMPLER_PARAMETER, /* `name` of the sampler `target` */
} DsChangeKind;

typedef struct {
  DsChangeKind kind;
  GLenum name, target;
  int unit; /* for the kinds that have one */
} DsStateKey;

/* Those that a kind does not use are 0. */
typedef struct {
  double at[4];
} DsStateValues;

DsStateValues ds_state_get(DsStateKey key);
void ds_change(DsStateKey key, DsStateValues values);
void ds_change_capability(GLenum capability, bool enabled);
void ds_change_scissor_test(bool enabled);

/* Switching it off does so for every draw buffer. */
void ds_change_blending(bool enabled);

/* Makes a texture unit active until ds_changes_settle(), which must come before the draw. */
void ds_select_unit(int unit);
void ds_changes_settle(void);

/* Puts back all that was changed since a mark; 0 is the start. `after_list` leaves alone whatever
 * has been changed again, since a display list did that on the program's behalf. */
size_t ds_changes_mark(void);
void ds_changes_undo(size_t mark, bool after_list);
