#version 100
// One turned square of the atlas for each instance.
attribute vec2 corner;   // -0.5 to 0.5
attribute vec4 place;    // x, y, angle, side
attribute float picture; // place in the atlas
attribute vec4 tint;     // 0 to 255
uniform vec2 canvas;     // 2 / size, with the sign of each axis
uniform vec3 shadow;     // offset and darkness; darkness 0 draws the sprite itself
varying vec2 uv;
varying vec4 colour;
varying float lit;

const float ACROSS = 16.0;

void main() {
    vec2 ahead = vec2(cos(place.z), sin(place.z)) * place.w;
    vec2 at = place.xy + shadow.xy + ahead * corner.x + vec2(-ahead.y, ahead.x) * corner.y;
    gl_Position = vec4(at * canvas - sign(canvas), 0.0, 1.0);
    float row = floor((picture + 0.5) / ACROSS);
    uv = (vec2(picture - row * ACROSS, row) + 0.5 + corner * 0.97) / ACROSS;
    lit = step(shadow.z, 0.0);
    colour = tint / 255.0;
    colour.a *= max(lit, shadow.z);
}
