#version 100
// One turned picture of the atlas for each instance.
attribute vec2 corner;   // -0.5 to 0.5
attribute vec4 place;    // x, y, angle, side
attribute vec3 look;     // place in the atlas, breadth as a share of the side (below 0 if solid), light
attribute vec4 tint;     // 0 to 255
uniform vec2 canvas;     // 2 / size, with the sign of each axis
uniform vec3 shadow;     // offset and darkness; darkness 0 draws the sprite itself
varying vec2 uv;
varying vec4 colour;
varying float lit;

const float ACROSS = 25.0;
const float LARGE = 325.0;
const float HUGE = 425.0;

void main() {
    vec2 ahead = vec2(cos(place.z), sin(place.z)) * place.w;
    vec2 at = place.xy + shadow.xy + ahead * corner.x + vec2(-ahead.y, ahead.x) * corner.y * look.y;
    gl_Position = vec4(at * canvas - sign(canvas), 0.0, 1.0);
    float row = floor((look.x + 0.5) / ACROSS);
    float span = 1.0 + step(LARGE - 0.5, look.x) + 2.0 * step(HUGE - 0.5, look.x);
    uv = (vec2(look.x - row * ACROSS, row) + (0.5 + corner * 0.97 * step(0.0, look.y)) * span) / ACROSS;
    float itself = step(shadow.z, 0.0);
    lit = itself * look.z;
    colour = tint / 255.0;
    colour.a *= max(itself, shadow.z);
}
