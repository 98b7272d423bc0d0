<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/drawscope/views">
    <file>css/common.css</file>
    <file>ds-panel.ui</file>
  </gresource>
  <gresource prefix="/org/drawscope/icons/scalable/actions">
    <file alias="ds-capture-symbolic.svg">icons/ds-capture-symbolic.svg</file>
    <file alias="ds-captures-symbolic.svg">icons/ds-captures-symbolic.svg</file>
    <file alias="ds-console-symbolic.svg">icons/ds-console-symbolic.svg</file>
    <file alias="ds-counters-symbolic.svg">icons/ds-counters-symbolic.svg</file>
  </gresource>
</gresources>
