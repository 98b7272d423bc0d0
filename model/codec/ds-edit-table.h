/* The kinds of live edit, and the state that an edit can override, as both ends spell them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DS_EDIT_TOPIC "edit"

typedef enum {
  DS_EDIT_SHADER,
  DS_EDIT_CONSTANT,
  DS_EDIT_STATE,
  DS_EDIT_HIDE,
  DS_N_EDIT_KINDS
} DsEditKind;

extern const char *const ds_edit_kind_names[DS_N_EDIT_KINDS];

typedef enum {
  DS_SETTING_BLEND,
  DS_SETTING_SRC_RGB,
  DS_SETTING_DST_RGB,
  DS_SETTING_SRC_ALPHA,
  DS_SETTING_DST_ALPHA,
  DS_SETTING_EQUATION_RGB,
  DS_SETTING_EQUATION_ALPHA,
  DS_SETTING_DEPTH_TEST,
  DS_SETTING_DEPTH_FUNC,
  DS_SETTING_DEPTH_WRITE,
  DS_SETTING_CULL_FACE,
  DS_SETTING_CULL_MODE,
  DS_SETTING_FRONT_FACE,
  DS_N_SETTINGS
} DsSetting;

typedef struct {
  const char *name; /* GL's, in lower case and without the prefix; or "on" or "off" */
  uint32_t value;
} DsSettingChoice;

typedef struct {
  const char *name;               /* as in the state tree */
  const DsSettingChoice *choices; /* the last has no name */
} DsSettingInfo;

extern const DsSettingInfo ds_setting_table[DS_N_SETTINGS];

/* DS_N_SETTINGS, or NULL, if there is none of that name. */
DsSetting ds_setting_find(const char *name);
const DsSettingChoice *ds_setting_find_choice(DsSetting setting, const char *name);
