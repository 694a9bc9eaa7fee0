#version 100
// Bakes one tile of ground from cell ids. Lengths are in samples, which are cells unless the tile
// is seen from far out. Every noise repeats after PERIOD samples, so coordinates stay small.
precision highp float;
uniform sampler2D cells;   // ground kind, built kind, damage, and how planks or stairs lie
uniform sampler2D relief;  // blurred water, rock, forest and chasm
uniform sampler2D works;   // wall, deck, ore and rut
uniform sampler2D palette; // a column for each kind: its dark and its light tone
uniform vec2 origin;       // of the first sample, modulo PERIOD
uniform vec3 grain;        // samples along the textures' side, samples a pixel, cells a sample
varying vec2 here;

const float PERIOD = 1024.0;
const vec2 SUN = vec2(0.6, 0.8); // the way shadows fall
const float EARTH = 0.0, DESERT = 1.0, GRASS = 2.0, ROCK = 3.0, WATER = 4.0, SWAMP = 5.0;
const float CHASM = 6.0, BRICK = 7.0, STEEL = 9.0, GATE = 10.0, RAMPART = 11.0;
const float ROAD = 12.0, BRIDGE = 13.0, FOREST = 14.0, STAIRS = 15.0, PAVING = 255.0;

vec2 hash(vec2 p) {
    vec3 q = fract(p.xyx * vec3(0.1171, 0.1037, 0.0961));
    q += dot(q, q.yzx + 31.7);
    return fract((q.xx + q.yz) * q.zy);
}

// Two smooth noises from -0.5 to 0.5, which fade out as their bumps shrink to a pixel.
vec2 noise(vec2 p, float rate) {
    p = (p + origin) * rate;
    vec2 i = floor(p), f = p - i;
    f = f * f * (3.0 - 2.0 * f);
    vec4 c = mod(vec4(i, i + 1.0) + 0.5, PERIOD * rate);
    vec2 n = mix(mix(hash(c.xy), hash(c.zy), f.x), mix(hash(c.xw), hash(c.zw), f.x), f.y);
    return (n - 0.5) * smoothstep(1.0, 0.4, rate * grain.y);
}

// Breaks the plane into shards: the distance to a seam, and two numbers for the shard.
vec3 shards(vec2 p, float rate) {
    p = (p + origin) * rate;
    vec2 i = floor(p), own = vec2(0.0);
    float first = 9.0, second = 9.0;
    for (int n = 0; n < 9; n++) {
        vec2 cell = i + vec2(n - n / 3 * 3 - 1, n / 3 - 1);
        vec2 seed = hash(mod(cell + 0.5, PERIOD * rate));
        float far = distance(cell + seed, p);
        second = min(second, max(far, first));
        if (far < first) { first = far; own = seed; }
    }
    return vec3((second - first) / rate, own);
}

vec4 read(sampler2D layer, vec2 p) { return texture2D(layer, p / grain.x); }
// Walls and decks, softened a little so that a stair of cells runs as one slanting wall.
vec2 built_at(vec2 p) {
    const vec2 A = vec2(0.24, 0.24), B = vec2(0.24, -0.24);
    return 0.25 * (read(works, p + A) + read(works, p - A) + read(works, p + B) + read(works, p - B)).rg;
}
vec4 cell(vec2 p) { return floor(read(cells, floor(p) + 0.5) * 255.0 + 0.5); }
vec3 tone(float kind, float light) {
    return texture2D(palette, vec2((kind + 0.5) / 64.0, 0.25 + 0.5 * clamp(light, 0.0, 1.0))).rgb;
}
float edge(float at, float value) { return smoothstep(at - grain.y * 0.7, at + grain.y * 0.7, value); }

// The two kinds that weigh most round a point, and the first one's lead. A spline over nine cells
// rounds corners and straightens stairs, yet keeps a single cell.
vec3 contest(vec2 p) {
    vec2 f = fract(p);
    vec2 before = 0.5 * (1.0 - f) * (1.0 - f), after = 0.5 * f * f, middle = 1.0 - before - after;
    vec3 across = vec3(before.x, middle.x, after.x);
    vec3 north = vec3(cell(p + vec2(-1, -1)).r, cell(p + vec2(0, -1)).r, cell(p + vec2(1, -1)).r);
    vec3 level = vec3(cell(p + vec2(-1, 0)).r, cell(p).r, cell(p + vec2(1, 0)).r);
    vec3 south = vec3(cell(p + vec2(-1, 1)).r, cell(p + vec2(0, 1)).r, cell(p + vec2(1, 1)).r);
    mat3 kinds = mat3(north, level, south);
    vec2 best = vec2(level.y, 0.0), next = best;
    for (int y = 0; y < 3; y++) for (int x = 0; x < 3; x++) {
        vec3 kind = vec3(kinds[y][x]);
        vec3 same = vec3(equal(north, kind)) * before.y + vec3(equal(level, kind)) * middle.y
            + vec3(equal(south, kind)) * after.y;
        vec2 rival = vec2(kind.x, dot(same, across));
        if (rival.y > best.y) { next = best; best = rival; }
        else if (rival.x != best.x && rival.y > next.y) next = rival;
    }
    return vec3(best.x, next.x, best.y - next.y);
}

// Slabs that tilt every way and step up towards the ridge, lit from the north-west.
vec3 crag(vec2 p, float height, float fine) {
    vec3 slab = shards(p, 0.375);
    float slope = read(relief, p + SUN).g - read(relief, p - SUN).g;
    float near = smoothstep(0.9, 0.3, grain.y);
    float light = 0.12 + height * 0.42 + slope * 1.25 + (slab.y - 0.5) * 0.34 * near + fine * 0.2;
    light += 0.2 * edge(0.0, (height + (slab.z - 0.5) * 0.35 - 0.85) * 4.0);
    float seam = 1.0 - smoothstep(0.0, 0.14 + grain.y, slab.x);
    return tone(ROCK, light) * (1.0 - seam * (0.12 + 0.25 * slab.z) * near + min(light, 0.0) * 0.5);
}

// `bumps` holds noises from broad to fine; `inside` is 0 at the kind's border.
vec3 surface(float kind, float inside, vec4 bumps, vec4 land, vec3 rock) {
    float light = 0.5 + bumps.x * 0.7 + bumps.y * 0.4 + bumps.z * 0.26 + bumps.w * 0.3;
    if (kind == ROCK) return rock * (0.62 + 0.38 * smoothstep(0.0, 0.4, inside));
    if (kind == WATER) {
        vec3 water = tone(WATER, 1.0 - smoothstep(0.35, 1.05, land.r + bumps.y * 0.14) + bumps.x * 0.2);
        return mix(water, vec3(0.88, 0.94, 0.92), 0.6 * smoothstep(0.34 + bumps.z * 0.4, 0.05, inside));
    }
    if (kind == CHASM) return tone(CHASM, smoothstep(0.95, 0.4, land.a + bumps.z * 0.25));
    if (kind == SWAMP) {
        float pool = smoothstep(-0.02, 0.14, bumps.z + bumps.y * 0.3 + bumps.w * 0.25 - (1.0 - inside) * 0.3);
        return mix(tone(SWAMP, light), tone(WATER, 0.9 - bumps.z) * 0.6 + tone(SWAMP, 0.0) * 0.4, pool);
    }
    if (kind == DESERT) light += sin((bumps.x * 2.0 + bumps.y * 0.6) * 50.0) * 0.09;
    if (kind == ROAD) light = 0.2 + inside * 0.45 + bumps.y * 0.3 + bumps.z * 0.3 + bumps.w * 0.45;
    if (kind == FOREST && grain.z > 2.0) light = 0.2 + bumps.z * 1.2 + bumps.y * 0.5;
    return tone(kind, light);
}

// The top of a wall, a gate, a rampart, stairs, paving or a bridge.
// `rim` is 0 at its edge and 1 well inside.
vec3 masonry(vec4 built, float rim, float facing, float fine) {
    float kind = built.g;
    vec2 p = here + origin, size = vec2(1.0, 0.5);
    bool timber = kind == GATE || kind == BRIDGE;
    if (timber) { size = vec2(4.0, 0.5); if (built.a > 0.0) p = p.yx; }
    if (kind == BRICK) size = vec2(0.5, 0.25);
    if (kind == STEEL || kind == RAMPART) size = vec2(1.0);
    if (kind == STAIRS) { size = vec2(8.0, 0.5); if (mod(built.a, 2.0) > 0.5) p = p.yx; }
    bool paved = kind == PAVING;
    if (paved) { size = vec2(2.0); kind = RAMPART; }
    vec2 laid = p;
    p /= size;
    if (kind != STEEL && !paved) p.x += floor(p.y) * 0.5;
    vec2 joint = (0.5 - abs(fract(p) - 0.5)) * size;
    float near = smoothstep(0.5, 0.12, grain.y);
    float mortar = (1.0 - edge(0.03, min(joint.x, joint.y))) * near;
    vec3 colour = tone(kind, 0.5 + (hash(mod(floor(p), 64.0)).x - 0.5) * 0.7 * near + fine * 0.4);
    colour *= 1.0 - mortar * 0.3;
    if (kind == STEEL) colour *= 1.0 + 0.3 * (1.0 - edge(0.05, distance(joint, vec2(0.15))));
    if (paved) colour *= 1.02 + 0.16 * mod(floor(p.x) + floor(p.y), 2.0);
    // Stairs grow lighter as they rise, and a gate has iron straps across its planks.
    if (kind == STAIRS) colour *= (1.5 - floor(built.a / 2.0) * 0.11) * (0.72 + 0.28 * edge(0.25, abs(fract(laid.y) - 0.5)));
    if (kind == GATE) colour = mix(vec3(0.2, 0.21, 0.24), colour, edge(0.16, abs(mod(laid.x, 2.0) - 1.0)));

    float kerb = (1.0 - edge(kind == BRICK ? 0.16 : 0.27, rim * 0.55)) * float(timber || kind == BRICK || kind == STEEL);
    colour = mix(colour * 0.92, tone(kind, 1.0) * (timber ? 0.62 : 1.1), kerb);
    colour *= (1.0 + facing * 0.3) * (0.5 + 0.5 * edge(0.05, rim * 0.55));

    // Harm is read a little astray, so that cracks peter out and do not end at a cell's edge.
    float harm = (built.b + cell(here + noise(here, 1.5) * 1.6).b) / 510.0;
    if (harm > 0.0) {
        float crack = 1.0 - edge(harm * 0.11, shards(here + fine * 0.3, 0.75).x);
        colour *= (1.0 - crack * min(0.2 + harm, 0.66)) * (1.0 - harm * 0.25);
    }
    return colour;
}

// Of the four cells round a point, the nearest that is a wall (or else a deck).
vec4 nearest_built(bool wall) {
    vec4 found = vec4(0.0);
    float least = 9.0;
    for (int n = 0; n < 4; n++) {
        vec2 at = floor(here - 0.5) + vec2(n - n / 2 * 2, n / 2) + 0.5;
        vec2 is = read(works, at).rg;
        float far = distance(at, here);
        if ((wall ? is.x : is.y) > 0.5 && far < least) { least = far; found = cell(at); }
    }
    return found;
}

void main() {
    vec2 broad = noise(here, 0.03125), medium = noise(here + broad * 9.0, 0.15625);
    vec2 small = noise(here + medium * 2.0, 0.75), fine = noise(here + small * 0.5, 4.0);
    vec4 bumps = vec4(broad.x, medium.x, small.x, fine.x);
    vec2 p = here + small * 0.6 + fine * 0.14;
    vec4 land = read(relief, p);
    vec2 made = built_at(here);

    vec3 kinds = contest(p);
    vec3 rock = vec3(0.0);
    if (kinds.x == ROCK || kinds.y == ROCK) rock = crag(p, land.g, fine.y + small.y);
    bool sharp = (kinds.x > GRASS && kinds.x <= CHASM && kinds.x != SWAMP)
        || (kinds.y > GRASS && kinds.y <= CHASM && kinds.y != SWAMP);
    float share = 0.5 + 0.5 * smoothstep(0.0, grain.y + 0.02, kinds.z);
    // Soft kinds fray into each other, as grass does into bare earth.
    float fray = (fine.y * 1.1 + small.x * 0.5) * (1.0 - kinds.z) * sign(kinds.x - kinds.y);
    if (!sharp) share = smoothstep(-0.55, 0.55, kinds.z + fray);
    vec3 colour = mix(surface(kinds.y, 0.0, bumps, land, rock), surface(kinds.x, kinds.z, bumps, land, rock), share);
    float wet = mix(float(kinds.y == WATER), float(kinds.x == WATER), share);
    float high = mix(float(kinds.y == ROCK), float(kinds.x == ROCK), share);
    float open = (1.0 - wet) * (1.0 - high) * float(kinds.x != CHASM);

    // Beaches, darker where the water laps; ore stains; ruts; and the gloom under trees.
    float beach = smoothstep(0.2, 0.3, land.r + medium.y * 0.22 + fine.y * 0.08) * open;
    colour = mix(colour, tone(DESERT, 0.6 + fine.x * 0.5), beach * 0.85);
    if (kinds.y == WATER) colour *= 1.0 - 0.25 * smoothstep(0.7, 0.0, kinds.z) * open;
    vec4 traces = read(works, p);
    // From far out lumps of ore are too small to see, so the stain has their colour.
    vec3 stain = mix(vec3(0.34, 0.24, 0.15), vec3(1.0, 0.72, 0.2), smoothstep(0.1, 0.45, grain.y * grain.z));
    colour = mix(colour, stain * (1.0 + fine.y * 0.5), traces.b * (0.68 + small.x * 0.5));
    colour = mix(colour, tone(EARTH, 0.1 + fine.y), smoothstep(0.3, 0.9, traces.a + fine.x * 0.4) * 0.5);
    colour *= 1.0 - land.b * 0.2 - land.a * 0.5 * open;

    // The land is flat, but a painted swell keeps a wide field from looking like a table.
    float swell = noise(here + SUN * 2.5, 0.03125).y - broad.y;
    colour *= 1.0 + (swell * vec3(1.0, 0.85, 0.55) + medium.y * 0.05) * open;

    float shade = smoothstep(0.3, 0.55, read(relief, p - SUN * 1.7).g) * (1.0 - high);
    // A thick wall is a tall one, and its shadow is long. On a rampart only the parapet's falls.
    float wall_shade = 0.0, parapet_shade = 0.0;
    for (int n = 1; n <= 9; n++) {
        vec2 from = here - SUN * 0.45 * float(n) / grain.z;
        float wall = read(works, from).r;
        if (n > 2) wall = max(wall, float(cell(from).g == RAMPART));
        if (n > 4) { vec2 behind = read(works, from - SUN * 1.5).rg; wall *= min(behind.r + behind.g, 1.0); }
        wall_shade = max(wall_shade, smoothstep(0.3, 0.7, wall));
        if (n == 2) parapet_shade = wall_shade;
    }
    shade = max(shade, smoothstep(0.3, 0.7, read(works, here - SUN * 0.7).g));
    vec3 dim = vec3(0.58, 0.62, 0.72);
    colour *= mix(vec3(1.0), dim, max(shade, wall_shade));

    // The south face of a wall shows, as if the eye were a little to that side.
    vec2 over = here - vec2(0.0, 0.9);
    float face = edge(0.45, built_at(over).r) * float(grain.z == 1.0), faced = cell(over).g;
    if (face > 0.0 && faced > 0.0) {
        float course = edge(0.04, abs(fract(here.y * 3.0) - 0.5) / 3.0);
        colour = mix(colour, tone(faced, 0.3 + fine.x) * dim * (0.72 + 0.16 * course), face);
        wet *= 1.0 - face;
    }

    vec2 cover = vec2(edge(0.45, made.r), edge(0.45, made.g + made.r)) * step(0.01, made.rg);
    if (cover.x + cover.y > 0.0) {
        vec2 facing = built_at(here + SUN * 0.15) - built_at(here - SUN * 0.15);
        if (cover.y > 0.0) {
            vec4 built = nearest_built(false);
            vec3 deck = masonry(built, (made.g + made.r - 0.45) / 0.55, facing.y, fine.x);
            float shaded = built.g == RAMPART || built.g == STAIRS ? parapet_shade : wall_shade;
            colour = mix(colour, deck * mix(vec3(1.0), dim, shaded * 0.9), cover.y);
        }
        if (cover.x > 0.0) {
            colour = mix(colour, masonry(nearest_built(true), (made.r - 0.45) / 0.55, facing.x * 2.0, fine.x), cover.x);
        }
        wet *= 1.0 - max(cover.x, cover.y);
    }
    gl_FragColor = vec4(colour, 1.0 - wet * clamp(land.r * 1.1 - 0.15, 0.3, 1.0));
}
