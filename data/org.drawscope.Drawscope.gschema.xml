<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="drawscope">
  <schema id="org.drawscope.Drawscope" path="/org/drawscope/Drawscope/">
    <key name="window-size" type="(ii)">
      <default>(1680, 980)</default>
      <summary>Window size</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="default"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'default'</default>
      <summary>Light or dark style, or the system’s</summary>
    </key>
    <key name="layouts" type="a{sv}">
      <default>{}</default>
      <summary>The panel layout of each mode that the user has changed</summary>
    </key>
    <key name="graphs" type="s">
      <default>''</default>
      <summary>The graphs that a new recording starts with, or nothing for the default ones</summary>
    </key>
    <key name="graph-sets" type="a{ss}">
      <default>{}</default>
      <summary>Sets of graphs, by name</summary>
    </key>
    <key name="session-graphs" type="a{ss}">
      <default>{}</default>
      <summary>The graphs last used with recent sessions, by the UUID of their first run</summary>
    </key>
    <key name="recent-sessions" type="aay">
      <default>[]</default>
      <summary>Recent session files, newest first</summary>
    </key>

    <key name="search-devices" type="b">
      <default>true</default>
      <summary>Whether to look for programs on ADB devices at start-up</summary>
    </key>
    <key name="remembered-targets" type="as">
      <default>[]</default>
      <summary>The addresses of the hosts last connected to</summary>
    </key>
    <key name="launches" type="a{sv}">
      <default>{}</default>
      <summary>The program, arguments, folder and environment last launched, by target</summary>
    </key>
    <key name="launch-capture-first-frame" type="b">
      <default>false</default>
      <summary>Whether to capture a launched program’s first frame</summary>
    </key>
    <key name="launch-delimiter" type="s">
      <default>'present'</default>
      <summary>What ends its frames</summary>
    </key>
    <key name="launch-force-source" type="b">
      <default>false</default>
      <summary>Whether to refuse its program binaries, so that it compiles their source</summary>
    </key>
    <key name="launch-experiments" type="s">
      <default>''</default>
      <summary>The experiments to run from its start, with commas between</summary>
    </key>
    <key name="launch-fixed-step" type="s">
      <default>''</default>
      <summary>The milliseconds that pass in each of its frames; empty for real time</summary>
    </key>

    <key name="capture-level" type="s">
      <choices>
        <choice value="draw"/>
        <choice value="pass"/>
        <choice value="state"/>
      </choices>
      <default>'draw'</default>
      <summary>How often a capture records images</summary>
    </key>
    <key name="capture-budget" type="u">
      <range min="0" max="1000000"/>
      <default>0</default>
      <summary>Megabytes past which the level of a capture drops, or 0 for no limit</summary>
    </key>
    <key name="note-author" type="s">
      <default>''</default>
      <summary>The author of new notes; if empty, git’s user.name</summary>
    </key>
  </schema>
</schemalist>
