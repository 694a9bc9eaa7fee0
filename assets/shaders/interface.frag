#version 100
// egui blends premultiplied colours in gamma space.
precision highp float;
uniform sampler2D picture;
varying vec2 uv;
varying vec4 colour;

void main() {
    gl_FragColor = colour * texture2D(picture, uv, -0.5);
}
