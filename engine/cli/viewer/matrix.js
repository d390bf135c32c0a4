// Vectors are arrays of three doubles, and matrices are arrays of 16, column by column.

export const add = (u, v) => u.map((x, i) => x + v[i]);
export const scaled = (v, factor) => v.map((x) => x * factor);
export const distance_between = (u, v) => Math.hypot(u[0] - v[0], u[1] - v[1], u[2] - v[2]);

export const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The rightmost matrix acts first. */
export function product(...matrices) {
  return matrices.reduce((a, b) => a.map((_, i) => {
    const [row, column] = [i % 4, i - i % 4];
    return [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + row] * b[column + k], 0);
  }));
}

/** Scales about the origin, and then moves. */
export const scale_and_move = (s, [x, y, z]) => [s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, x, y, z, 1];

export function turn_about_x(angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return [1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, 0, 1];
}

export function turn_about_y(angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return [c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1];
}

export function turn_about_z(angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return [c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
}

export const transform_point = (m, x, y, z) => [
  m[0] * x + m[4] * y + m[8] * z + m[12],
  m[1] * x + m[5] * y + m[9] * z + m[13],
  m[2] * x + m[6] * y + m[10] * z + m[14],
];

/** Turns by a quaternion of any length, and then moves. */
export function pose_matrix([x, y, z, w], position) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w), 0,
    s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w), 0,
    s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y), 0, ...position, 1];
}
