<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/drawscope/Demo">
    <file>shaders/antialias.frag</file>
    <file>shaders/blur.frag</file>
    <file>shaders/card.frag</file>
    <file>shaders/card.vert</file>
    <file>shaders/cutout.frag</file>
    <file>shaders/frame.glsl</file>
    <file>shaders/glass.frag</file>
    <file>shaders/halo.frag</file>
    <file>shaders/halo.vert</file>
    <file>shaders/highlights.frag</file>
    <file>shaders/lit.frag</file>
    <file>shaders/load.frag</file>
    <file>shaders/load.vert</file>
    <file>shaders/mountains.frag</file>
    <file>shaders/object.vert</file>
    <file>shaders/screen.vert</file>
    <file>shaders/shadow.frag</file>
    <file>shaders/sky.frag</file>
    <file>shaders/sky.vert</file>
    <file>shaders/tone-map.frag</file>
    <file>shaders/water.frag</file>
  </gresource>
</gresources>
