#version 100
// egui's triangles, in points.
attribute vec2 at;
attribute vec2 texel;
attribute vec4 tint;
uniform vec2 canvas;
varying vec2 uv;
varying vec4 colour;

void main() {
    gl_Position = vec4(at * canvas - sign(canvas), 0.0, 1.0);
    uv = texel;
    colour = tint / 255.0;
}
