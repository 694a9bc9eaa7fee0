#version 100
// All that changes from frame to frame on the ground: waves and fog.
precision highp float;
uniform sampler2D tile; // alpha is 1 on land, and falls as water deepens
uniform sampler2D fog;
uniform vec2 tide;      // the waves' phase, and how much they show
varying vec2 uv;
varying vec2 fog_uv;
varying vec2 wave_uv;   // the waves repeat with each whole number, so tiles agree

// Like a sine, and far cheaper where the processor does the drawing.
float wave(float turns) {
    float slope = abs(fract(turns) - 0.5) * 2.0;
    return slope * slope * (6.0 - 4.0 * slope) - 1.0;
}

void main() {
    vec4 ground = texture2D(tile, uv);
    float depth = 1.0 - ground.a;
    vec2 p = wave_uv;
    float t = tide.x;
    float bend = wave(p.x * 5.0 + p.y * 2.0 + t) * 0.3 + wave(p.y * 3.0 - p.x * 2.0 - t) * 0.5;
    float swell = wave(p.y * 23.0 + p.x * 7.0 + bend + t * 3.0) + wave(p.x * 13.0 - p.y * 9.0 - bend + t * 2.0);
    float glint = smoothstep(1.6, 2.0, swell) * 0.1 + swell * 0.008;
    float surf = smoothstep(0.4, 1.0, wave(depth * 5.0 + t * 4.0 + bend * 0.4)) * smoothstep(0.62, 0.3, depth);
    vec3 colour = ground.rgb + (glint + surf * 0.13) * smoothstep(0.15, 0.3, depth) * tide.y;

    float hidden = texture2D(fog, fog_uv).r;
    vec3 dusk = mix(colour, vec3(dot(colour, vec3(0.33))), 0.25) * vec3(0.56, 0.59, 0.69);
    gl_FragColor = vec4(mix(colour, dusk, hidden), 1.0);
}
