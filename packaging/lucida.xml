<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lucida">
    <comment>Lucida project</comment>
    <sub-class-of type="application/json"/>
    <icon name="lucida"/>
    <glob pattern="*.lucida"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model or point cloud</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
</mime-info>
