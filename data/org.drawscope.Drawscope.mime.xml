<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-drawscope-session">
    <comment>Drawscope session</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.drawscope.Drawscope"/>
    <glob pattern="*.drawscope"/>
  </mime-type>
</mime-info>
