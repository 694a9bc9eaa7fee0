#version 100
// Whatever is magenta in the art takes the tint, keeping its light and shade.
precision highp float;
uniform sampler2D atlas;
uniform float wash; // how far the whole picture takes the tint
varying vec2 uv;
varying vec4 colour;
varying float lit;  // below 0, the picture is drawn in shades of the tint

void main() {
    vec4 art = texture2D(atlas, uv, -0.4);
    float key = max(min(art.r, art.b) - art.g, 0.0);
    vec3 dyed = art.rgb + key * (colour.rgb - vec3(1.0, 0.0, 1.0));
    vec3 traced = colour.rgb * (0.3 * art.a + dot(dyed, vec3(0.36)));
    vec3 shown = lit < 0.0 ? min(traced, art.a) : mix(dyed, colour.rgb * art.a, wash) * lit;
    gl_FragColor = vec4(shown, art.a) * colour.a;
}
