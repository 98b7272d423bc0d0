#include "model/codec/ds-edit-table.h"

#include <string.h>

const char *const ds_edit_kind_names[DS_N_EDIT_KINDS] = {"shader", "constant", "state", "hide"};

static const DsSettingChoice switches[] = {{"off", 0}, {"on", 1}, {0}};

static const DsSettingChoice factors[] = {
    {"zero", 0},
    {"one", 1},
    {"src_color", 0x300},
    {"one_minus_src_color", 0x301},
    {"src_alpha", 0x302},
    {"one_minus_src_alpha", 0x303},
    {"dst_alpha", 0x304},
    {"one_minus_dst_alpha", 0x305},
    {"dst_color", 0x306},
    {"one_minus_dst_color", 0x307},
    {"src_alpha_saturate", 0x308},
    {"constant_color", 0x8001},
    {"one_minus_constant_color", 0x8002},
    {"constant_alpha", 0x8003},
    {"one_minus_constant_alpha", 0x8004},
    {0},
};

static const DsSettingChoice equations[] = {
    {"func_add", 0x8006}, {"func_subtract", 0x800a}, {"func_reverse_subtract", 0x800b},
    {"min", 0x8007},      {"max", 0x8008},           {0},
};

static const DsSettingChoice comparisons[] = {
    {"never", 0x200},  {"less", 0x201},    {"equal", 0x202},
    {"lequal", 0x203}, {"greater", 0x204}, {"notequal", 0x205},
    {"gequal", 0x206}, {"always", 0x207},  {0},
};

static const DsSettingChoice faces[] = {
    {"front", 0x404}, {"back", 0x405}, {"front_and_back", 0x408}, {0}};

static const DsSettingChoice windings[] = {{"cw", 0x900}, {"ccw", 0x901}, {0}};

const DsSettingInfo ds_setting_table[DS_N_SETTINGS] = {
    [DS_SETTING_BLEND] = {"blend", switches},
    [DS_SETTING_SRC_RGB] = {"src_rgb", factors},
    [DS_SETTING_DST_RGB] = {"dst_rgb", factors},
    [DS_SETTING_SRC_ALPHA] = {"src_alpha", factors},
    [DS_SETTING_DST_ALPHA] = {"dst_alpha", factors},
    [DS_SETTING_EQUATION_RGB] = {"equation_rgb", equations},
    [DS_SETTING_EQUATION_ALPHA] = {"equation_alpha", equations},
    [DS_SETTING_DEPTH_TEST] = {"depth_test", switches},
    [DS_SETTING_DEPTH_FUNC] = {"depth_func", comparisons},
    [DS_SETTING_DEPTH_WRITE] = {"depth_write", switches},
    [DS_SETTING_CULL_FACE] = {"cull_face", switches},
    [DS_SETTING_CULL_MODE] = {"cull_mode", faces},
    [DS_SETTING_FRONT_FACE] = {"front_face", windings},
};

DsSetting
ds_setting_find(const char *name)
{
  DsSetting setting = DS_SETTING_BLEND;
  while (setting < DS_N_SETTINGS && (!name || strcmp(ds_setting_table[setting].name, name) != 0))
    setting++;
  return setting;
}

const DsSettingChoice *
ds_setting_find_choice(DsSetting setting, const char *name)
{
  if (setting >= DS_N_SETTINGS || !name)
    return NULL;
  const DsSettingChoice *choice = ds_setting_table[setting].choices;
  while (choice->name && strcmp(choice->name, name) != 0)
    choice++;
  return choice->name ? choice : NULL;
}
