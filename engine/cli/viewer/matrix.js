// Vectors are arrays of three doubles, and matrices are arrays of 16, column by column.

export const add = (u, v) => u.map((x, i) => x + v[i]);
export const scaled = (v, factor) => v.map((x) => x * factor);
export const subtract = (u, v) => add(u, scaled(v, -1));
export const distance_between = (u, v) => Math.hypot(...subtract(u, v));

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

export const transform_point = (m, [x, y, z]) =>
  [0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]);

/** The smallest ball around two others. A ball is {center, radius}. */
export function merge_balls(a, b) {
  const apart = distance_between(a.center, b.center);
  if (apart + b.radius <= a.radius) return a;
  if (apart + a.radius <= b.radius) return b;
  const radius = (apart + a.radius + b.radius) / 2;
  const towards_b = scaled(subtract(b.center, a.center), (radius - a.radius) / apart);
  return {center: add(a.center, towards_b), radius};
}
