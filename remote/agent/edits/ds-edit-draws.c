/* Puts the active edits in place around each draw and dispatch that they apply to. */
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/edits/ds-edit.h"
#include "remote/agent/track/ds-track.h"

#include <string.h>

static struct {
  bool is_open, is_complete, resumed;
  DsLandmark landmark;
  DsVariantUse uses[DS_N_STAGES];
  size_t n_uses;
  DsEdit *undo; /* the overrides, last first */
} draw;

size_t
ds_edit_begin_variants(const DsLandmark *landmark, DsRole role, DsVariantUse uses[DS_N_STAGES])
{
  DsObject *const *programs = landmark->programs.objects;
  size_t count = 0;
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    if (!programs[stage] || (stage && programs[stage] == programs[stage - 1]) ||
        !ds_variant_begin(ds_edit_variant(programs[stage]), role, &uses[count]))
      continue;
    count++;
    for (DsEdit *edit = ds_edits_linked(); edit; edit = edit->next)
      edit->touches |=
          edit->kind == DS_EDIT_SHADER &&
          edit->finder.landmark.programs.serials[edit->stage] == programs[stage]->serial;
  }
  return count;
}

void
ds_edit_end_variants(DsVariantUse *uses, size_t count)
{
  while (count)
    ds_variant_end(&uses[--count]);
}

static bool
applies(DsEdit *edit, const DsCall *call)
{
  const DsLandmark *wanted = &edit->finder.landmark;
  if (edit->whole_program)
    return memcmp(wanted->programs.serials, draw.landmark.programs.serials,
                  sizeof wanted->programs.serials) == 0;
  if (wanted->keys[DS_LIKE_PROGRAM] != draw.landmark.keys[DS_LIKE_PROGRAM])
    return false;
  if (!draw.is_complete)
    ds_landmark_complete(&draw.landmark, call);
  draw.is_complete = true;
  return ds_finder_matches(&edit->finder, &draw.landmark);
}

static void
override(DsEdit *edit, DsHooked *hooked)
{
  edit->touches = true;
  if (edit->kind == DS_EDIT_HIDE) {
    hooked->skip = true;
    return;
  }
  ds_guard_enter();
  if (edit->kind == DS_EDIT_CONSTANT)
    edit->touches = ds_edit_set_constant(edit, hooked->role == DS_ROLE_DISPATCH);
  else
    ds_edit_set_state(edit);
  ds_guard_leave();
  edit->undo_next = draw.undo;
  draw.undo = edit;
}

/* An edit of one draw wins over one of all the program's draws, so it comes second. */
static void
override_all(DsHooked *hooked, bool whole_program)
{
  /* A list that changes programs would have the uniform put back in the wrong one. */
  bool keeps_program = hooked->role != DS_ROLE_CALL_LIST || !ds_lists_touch_programs();
  for (DsEdit *edit = ds_edits_active(); edit; edit = edit->next)
    if (edit->kind != DS_EDIT_SHADER && edit->whole_program == whole_program &&
        applies(edit, hooked->call) && (keeps_program || edit->kind != DS_EDIT_CONSTANT))
      override(edit, hooked);
}

static void
before(DsHooked *hooked)
{
  if (!hooked->event) {
    ds_feedback_intercept(hooked);
    return;
  }
  ds_edits_try_waiting();
  for (DsEdit *edit = ds_edits_linked(); edit; edit = edit->next)
    edit->touches = false;
  draw.is_open = true;
  draw.is_complete = false;
  ds_landmark_begin(&draw.landmark, hooked->call);

  draw.resumed = ds_feedback_is_owed() && hooked->role != DS_ROLE_DISPATCH;
  draw.n_uses = ds_edits_active() || draw.resumed
                    ? ds_edit_begin_variants(&draw.landmark, hooked->role, draw.uses)
                    : 0;
  draw.resumed &= draw.n_uses > 0;
  override_all(hooked, true);
  override_all(hooked, false);
  if (draw.resumed)
    GL.ResumeTransformFeedback();
}

static void
after(DsHooked *hooked)
{
  if (!hooked->event)
    return;
  if (draw.resumed)
    GL.PauseTransformFeedback();
  for (; draw.undo; draw.undo = draw.undo->undo_next) {
    ds_guard_enter();
    if (draw.undo->kind == DS_EDIT_CONSTANT)
      ds_edit_restore_constant(draw.undo);
    else
      ds_edit_restore_state(draw.undo);
    ds_guard_leave();
  }
  ds_edit_end_variants(draw.uses, draw.n_uses);
  draw.is_open = false;
}

bool
ds_edit_is_drawing(void)
{
  return draw.is_open;
}

void
ds_edit_set_hook(bool wanted)
{
  static const DsDrawHook plain = {.events = DS_EDITED_ROLES, .before = before, .after = after};
  static const DsDrawHook feeding = {
      .events = DS_EDITED_ROLES, .others = DS_ALL_ROLES, .before = before, .after = after};
  bool feeds_back = false;
  for (const DsEdit *edit = ds_edits_linked(); edit; edit = edit->next)
    feeds_back |= edit->feeds_back;
  ds_hook_set(DS_HOOK_EDIT, feeds_back ? &feeding : wanted ? &plain : NULL);
}
