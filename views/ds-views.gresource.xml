<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/drawscope/views">
    <file>compare/ds-compare-bar.ui</file>
    <file>compare/ds-compare-differences-panel.ui</file>
    <file>compare/ds-compare-events-panel.ui</file>
    <file>compare/ds-compare-images-panel.ui</file>
    <file>compare/ds-compare-runs-panel.ui</file>
    <file>css/common.css</file>
    <file>css/compare.css</file>
    <file>conditions/ds-experiments-panel.ui</file>
    <file>conditions/ds-time-bar.ui</file>
    <file>css/conditions.css</file>
    <file>css/edits.css</file>
    <file>css/frame.css</file>
    <file>css/inspectors.css</file>
    <file>css/profile.css</file>
    <file>css/review.css</file>
    <file>css/run.css</file>
    <file>ds-advice-panel.ui</file>
    <file>ds-batches-panel.ui</file>
    <file>ds-buffer-panel.ui</file>
    <file>ds-calls-panel.ui</file>
    <file>ds-captures-panel.ui</file>
    <file>ds-capture-row.ui</file>
    <file>ds-catalogue-panel.ui</file>
    <file>ds-console-panel.ui</file>
    <file>ds-constant-trend.ui</file>
    <file>ds-constants-panel.ui</file>
    <file>ds-counters-panel.ui</file>
    <file>ds-creations-panel.ui</file>
    <file>ds-events-panel.ui</file>
    <file>ds-geometry-panel.ui</file>
    <file>ds-graph.ui</file>
    <file>ds-history-panel.ui</file>
    <file>ds-hitches-panel.ui</file>
    <file>ds-image-panel.ui</file>
    <file>ds-mesh-view.ui</file>
    <file>ds-panel.ui</file>
    <file>ds-pass-view.ui</file>
    <file>ds-pipeline-panel.ui</file>
    <file>ds-resource-details.ui</file>
    <file>ds-resources-panel.ui</file>
    <file>ds-scrubber-panel.ui</file>
    <file>ds-shader-panel.ui</file>
    <file>ds-statistics-panel.ui</file>
    <file>ds-trigger-button.ui</file>
    <file>ds-verdict-panel.ui</file>
    <file>edits/ds-edits-panel.ui</file>
    <file>edits/ds-override-dialog.ui</file>
    <file>edits/ds-shader-editor.ui</file>
    <file>profile/ds-costs-panel.ui</file>
    <file>profile/ds-diagnosis-panel.ui</file>
    <file>review/ds-note-composer.ui</file>
    <file>review/ds-notes-panel.ui</file>
  </gresource>
  <gresource prefix="/org/drawscope/icons/scalable/actions">
    <file alias="ds-advice-symbolic.svg">icons/ds-advice-symbolic.svg</file>
    <file alias="ds-attach-symbolic.svg">icons/ds-attach-symbolic.svg</file>
    <file alias="ds-buffer-symbolic.svg">icons/ds-buffer-symbolic.svg</file>
    <file alias="ds-calls-symbolic.svg">icons/ds-calls-symbolic.svg</file>
    <file alias="ds-capture-symbolic.svg">icons/ds-capture-symbolic.svg</file>
    <file alias="ds-captures-symbolic.svg">icons/ds-captures-symbolic.svg</file>
    <file alias="ds-console-symbolic.svg">icons/ds-console-symbolic.svg</file>
    <file alias="ds-constants-symbolic.svg">icons/ds-constants-symbolic.svg</file>
    <file alias="ds-counters-symbolic.svg">icons/ds-counters-symbolic.svg</file>
    <file alias="ds-diagnosis-symbolic.svg">icons/ds-diagnosis-symbolic.svg</file>
    <file alias="ds-edit-symbolic.svg">icons/ds-edit-symbolic.svg</file>
    <file alias="ds-events-symbolic.svg">icons/ds-events-symbolic.svg</file>
    <file alias="ds-experiment-symbolic.svg">icons/ds-experiment-symbolic.svg</file>
    <file alias="ds-geometry-symbolic.svg">icons/ds-geometry-symbolic.svg</file>
    <file alias="ds-histogram-symbolic.svg">icons/ds-histogram-symbolic.svg</file>
    <file alias="ds-history-symbolic.svg">icons/ds-history-symbolic.svg</file>
    <file alias="ds-image-symbolic.svg">icons/ds-image-symbolic.svg</file>
    <file alias="ds-note.svg">icons/ds-note.svg</file>
    <file alias="ds-notes-symbolic.svg">icons/ds-notes-symbolic.svg</file>
    <file alias="ds-pipeline-symbolic.svg">icons/ds-pipeline-symbolic.svg</file>
    <file alias="ds-resources-symbolic.svg">icons/ds-resources-symbolic.svg</file>
    <file alias="ds-scrubber-symbolic.svg">icons/ds-scrubber-symbolic.svg</file>
    <file alias="ds-shader-symbolic.svg">icons/ds-shader-symbolic.svg</file>
    <file alias="ds-solid-symbolic.svg">icons/ds-solid-symbolic.svg</file>
    <file alias="ds-stage-compute-symbolic.svg">icons/ds-stage-compute-symbolic.svg</file>
    <file alias="ds-stage-fragment-symbolic.svg">icons/ds-stage-fragment-symbolic.svg</file>
    <file alias="ds-stage-geometry-symbolic.svg">icons/ds-stage-geometry-symbolic.svg</file>
    <file alias="ds-stage-raster-operations-symbolic.svg">icons/ds-stage-raster-operations-symbolic.svg</file>
    <file alias="ds-stage-rasterizer-symbolic.svg">icons/ds-stage-rasterizer-symbolic.svg</file>
    <file alias="ds-stage-stream-output-symbolic.svg">icons/ds-stage-stream-output-symbolic.svg</file>
    <file alias="ds-stage-tessellation-symbolic.svg">icons/ds-stage-tessellation-symbolic.svg</file>
    <file alias="ds-stage-vertex-input-symbolic.svg">icons/ds-stage-vertex-input-symbolic.svg</file>
    <file alias="ds-stage-vertex-symbolic.svg">icons/ds-stage-vertex-symbolic.svg</file>
    <file alias="ds-texture-symbolic.svg">icons/ds-texture-symbolic.svg</file>
    <file alias="ds-trend-symbolic.svg">icons/ds-trend-symbolic.svg</file>
    <file alias="ds-verdict-symbolic.svg">icons/ds-verdict-symbolic.svg</file>
  </gresource>
</gresources>
