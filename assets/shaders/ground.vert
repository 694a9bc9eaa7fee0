#version 100
// Covers the tile that is being baked.
attribute vec2 corner;
uniform vec2 span; // where the tile starts among its samples, and how many it covers
varying vec2 here;

void main() {
    gl_Position = vec4(corner * 2.0, 0.0, 1.0);
    here = span.x + (corner + 0.5) * span.y;
}
