edit_agent_sources = files(
  'ds-edit-constant.c',
  'ds-edit-draws.c',
  'ds-edit-feedback.c',
  'ds-edit-shader.c',
  'ds-edit-state.c',
  'ds-edit.c',
  'ds-edits.c',
  'ds-landmarks.c',
)
