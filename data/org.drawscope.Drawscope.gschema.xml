<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="drawscope">
  <schema id="org.drawscope.Drawscope" path="/org/drawscope/Drawscope/">
    <key name="window-size" type="(ii)">
      <default>(1440, 900)</default>
      <summary>Window size</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
  </schema>
</schemalist>
