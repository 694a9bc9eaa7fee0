#version 100
// Puts part of a baked tile on the screen.
attribute vec2 corner;
uniform vec4 screen; // each is a rectangle: its least corner, then its greatest
uniform vec4 part;
uniform vec4 mist;
uniform vec4 waves;
varying vec2 uv;
varying vec2 fog_uv;
varying vec2 wave_uv;

vec2 within(vec4 rectangle) {
    return mix(rectangle.xy, rectangle.zw, corner + 0.5);
}

void main() {
    gl_Position = vec4(within(screen), 0.0, 1.0);
    uv = within(part);
    fog_uv = within(mist);
    wave_uv = within(waves);
}
