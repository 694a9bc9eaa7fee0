#version 100
// egui blends premultiplied colours in gamma space.
precision highp float;
uniform sampler2D picture;
uniform float dyed; // 1 if the colour replaces magenta, as in sprite.frag
varying vec2 uv;
varying vec4 colour;

void main() {
    vec4 art = texture2D(picture, uv, -0.5);
    float key = max(min(art.r, art.b) - art.g, 0.0);
    vec4 sprite = art * colour.a + vec4(key * (colour.rgb - vec3(colour.a, 0.0, colour.a)), 0.0);
    gl_FragColor = mix(colour * art, sprite, dyed);
}
