<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-leafwise">
    <comment>Leafwise project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="leafwise"/>
    <glob pattern="*.leafwise"/>
  </mime-type>
</mime-info>
