<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lucida">
    <comment>Lucida project</comment>
    <sub-class-of type="application/json"/>
    <icon name="lucida"/>
    <glob pattern="*.lucida"/>
  </mime-type>
</mime-info>
