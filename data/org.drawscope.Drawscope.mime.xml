<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-drawscope-session">
    <comment>Drawscope session</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.drawscope.Drawscope"/>
    <glob pattern="*.drawscope"/>
    <!-- An SQLite header whose application_id is "Draw". -->
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="Draw"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
