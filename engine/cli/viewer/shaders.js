// The vertex and fragment shader of each kind of item. Colours come out premultiplied by opacity.

const shader_start = `#version 300 es
precision highp float;
precision highp int;
uniform mat4 to_eye, projection;
uniform vec4 color;
uniform vec2 pixel;
uniform float line_width;
uniform vec4 cut;
uniform int stripe;
vec3 about_target(vec4 in_eye) { return in_eye.xyz + vec3(0.0, 0.0, 1.0); }
// A little more goes than the plane cuts off, so that a face which lies in it does not flicker.
bool is_cut_off(vec3 from_target) { return dot(cut, vec4(from_target, 1.0)) > -1e-4; }
`;

// Normals come from the screen-space slope, so a soup needs none and either side is lit.
const surface_shaders = [`
layout(location = 0) in vec3 position;
out vec3 from_target;
void main() {
  vec4 in_eye = to_eye * vec4(position, 1.0);
  from_target = about_target(in_eye);
  gl_Position = projection * in_eye;
}`, `
in vec3 from_target;
out vec4 result;
void main() {
  vec3 normal = normalize(cross(dFdx(from_target) / pixel.x, dFdy(from_target) / pixel.y));
  if (is_cut_off(from_target)) discard;
  int band = int((gl_FragCoord.x + gl_FragCoord.y) / (6.0 * line_width));
  if (stripe >= 0 && (band & 1) != stripe) discard;
  float key = max(dot(normal, normalize(vec3(-0.35, 0.65, 0.7))), 0.0);
  float light = 0.38 + 0.47 * key + 0.23 * abs(normal.z);
  result = vec4(min(color.rgb * light, 1.0), 1.0) * color.a;
}`];

const flat_fragment_shader = `
in vec3 from_target;
out vec4 result;
void main() {
  if (is_cut_off(from_target)) discard;
  result = vec4(color.rgb, 1.0) * color.a;
}`;

// WebGL's own lines are one pixel wide, so each segment is a rectangle on the screen.
const segment_shaders = [`
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
out vec3 from_target;
void main() {
  vec4 a = projection * (to_eye * vec4(start, 1.0));
  vec4 b = projection * (to_eye * vec4(end, 1.0));
  vec2 span = (b.xy / b.w - a.xy / a.w) / pixel;
  vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
  vec2 offset = (corner.x * along + corner.y * vec2(-along.y, along.x)) * line_width * pixel;
  vec4 tip = corner.x < 0.0 ? a : b;
  from_target = about_target(to_eye * vec4(corner.x < 0.0 ? start : end, 1.0));
  bool is_behind_eye = min(a.w, b.w) <= 0.0;
  gl_Position = is_behind_eye ? vec4(2.0, 2.0, 2.0, 1.0) : tip + vec4(offset * tip.w, 0.0, 0.0);
}`, flat_fragment_shader];

// Each eight vertices are the box's corners, paired into the four edges along one axis.
const box_shaders = [`
layout(location = 0) in vec3 center;
layout(location = 1) in mat3 half_axes;
out vec3 from_target;
void main() {
  vec3 signs = vec3(ivec3(gl_VertexID, gl_VertexID >> 1, gl_VertexID >> 2) & 1) * 2.0 - 1.0;
  vec3 corner = gl_VertexID < 8 ? signs : gl_VertexID < 16 ? signs.zxy : signs.yzx;
  vec4 in_eye = to_eye * vec4(center + half_axes * corner, 1.0);
  from_target = about_target(in_eye);
  gl_Position = projection * in_eye;
}`, flat_fragment_shader];

export const shaders = {
  surface: surface_shaders.map((source) => shader_start + source),
  segments: segment_shaders.map((source) => shader_start + source),
  boxes: box_shaders.map((source) => shader_start + source),
};
