<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/drawscope/app">
    <file>connect/ds-connect-dialog.ui</file>
    <file>dock/ds-dock.ui</file>
    <file>ds-banner.ui</file>
    <file>ds-capture-button.ui</file>
    <file>ds-extract-dialog.ui</file>
    <file>ds-launch-dialog.ui</file>
    <file>ds-preferences.ui</file>
    <file>ds-start-page.ui</file>
    <file>ds-status-bar.ui</file>
    <file>ds-window.ui</file>
    <file alias="gtk/help-overlay.ui">help-overlay.ui</file>
    <file>style.css</file>
  </gresource>
  <gresource prefix="/org/drawscope/icons/scalable/apps">
    <file alias="org.drawscope.Drawscope.svg">icons/hicolor/scalable/apps/org.drawscope.Drawscope.svg</file>
  </gresource>
</gresources>
