#include "app/dock/ds-layout.h"

static const char *const area_names[DS_N_AREAS] = {"start", "end", "bottom", "center", "strip"};

static const DsArea area_of_place[] = {
    [DS_PLACE_HIDDEN] = DS_N_AREAS,     [DS_PLACE_STRIP] = DS_AREA_STRIP,
    [DS_PLACE_CENTER] = DS_AREA_CENTER, [DS_PLACE_START_UPPER] = DS_AREA_START,
    [DS_PLACE_START] = DS_AREA_START,   [DS_PLACE_END] = DS_AREA_END,
    [DS_PLACE_END_LOWER] = DS_AREA_END, [DS_PLACE_BOTTOM] = DS_AREA_BOTTOM,
};

const char *
ds_area_get_name(DsArea area)
{
  return area_names[area];
}

DsArea
ds_area_from_name(const char *name)
{
  DsArea area = DS_AREA_START;

  while (area < DS_N_AREAS && !g_str_equal(area_names[area], name))
    area++;
  return area;
}

DsArea
ds_layout_get_home(const DsPanelInfo *info, DsMode mode)
{
  for (int i = 0; i < DS_N_MODES; i++) {
    DsPlace place = ds_mode_get_place((mode + i) % DS_N_MODES, info->id);

    if (place != DS_PLACE_HIDDEN)
      return area_of_place[place];
  }
  return DS_AREA_CENTER;
}

static int
default_area_size(DsArea area, DsMode mode, int width, int height)
{
  switch (area) {
  case DS_AREA_START:
    if (mode == DS_MODE_COMPARE)
      return CLAMP(width * 24 / 100, 300, 480);
    return mode != DS_MODE_DASHBOARD ? CLAMP(width * 22 / 100, 280, 460) : 280;
  case DS_AREA_END:
    return CLAMP(width * 22 / 100, 300, 460);
  case DS_AREA_BOTTOM:
    return CLAMP(height * 22 / 100, 150, 280);
  default:
    return -1;
  }
}

static int
default_frame_size(DsPlace place, DsMode mode, int height)
{
  if (place == DS_PLACE_START_UPPER && mode == DS_MODE_DASHBOARD)
    return height * 48 / 100;
  if (place == DS_PLACE_START_UPPER)
    return height < 900 ? 106 : 170;
  return place == DS_PLACE_END ? height * 58 / 100 : -1;
}

GVariant *
ds_layout_new_default(DsMode mode, int width, int height)
{
  g_auto(GStrv) hidden = ds_mode_list_panels(mode, DS_PLACE_HIDDEN);
  GVariantBuilder areas;

  g_variant_builder_init(&areas, G_VARIANT_TYPE("a" DS_LAYOUT_AREA));
  for (DsArea area = DS_AREA_START; area < DS_N_AREAS; area++) {
    GVariantBuilder frames;

    g_variant_builder_init(&frames, G_VARIANT_TYPE("a" DS_LAYOUT_FRAME));
    for (DsPlace place = DS_PLACE_STRIP; place <= DS_PLACE_BOTTOM; place++) {
      g_auto(GStrv) ids = ds_mode_list_panels(mode, place);

      if (area_of_place[place] == area && ids[0] != NULL)
        g_variant_builder_add(&frames, "(si^as)", ids[0], default_frame_size(place, mode, height),
                              ids);
    }
    g_variant_builder_add(&areas, DS_LAYOUT_AREA, area_names[area], TRUE,
                          default_area_size(area, mode, width, height), &frames);
  }
  return g_variant_ref_sink(g_variant_new("(a" DS_LAYOUT_AREA "^as)", &areas, hidden));
}
