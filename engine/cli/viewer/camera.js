import {add, distance_between, product, scale_and_move, scaled} from './matrix.js';
import {transform_point, turn_about_x, turn_about_y, turn_about_z} from './matrix.js';

/** The tangent of half the angle of view, across the shorter side of the canvas. */
const half_view = 0.25;

/** For each axis that can be up, the turn that takes it to the top of the screen. */
export const upright_turns = new Map([
  ['x', turn_about_z(Math.PI / 2)], ['y', turn_about_x(0)], ['z', turn_about_x(-Math.PI / 2)],
  ['-x', turn_about_z(-Math.PI / 2)], ['-y', turn_about_x(Math.PI)],
  ['-z', turn_about_x(Math.PI / 2)],
]);

/** glTF defines y as up. Other files are most often drawn with z up. */
export const usual_up = (files) => files.every((file) => /\.(gltf|glb)$/i.test(file)) ? 'y' : 'z';

/** Visits the world position of each vertex that a triangle uses. */
function for_each_vertex(surfaces, visit) {
  for (const {values, triangles, matrix} of surfaces) {
    const is_used = new Uint8Array(values.length / 3);
    for (const vertex of triangles) is_used[vertex] = 1;
    for (let i = 0; i < values.length; i += 3) {
      if (is_used[i / 3]) visit(transform_point(matrix, values[i], values[i + 1], values[i + 2]));
    }
  }
}

/** A close ball, as {center, radius}, around some items that are surfaces. */
export function ball_around(...surfaces) {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for_each_vertex(surfaces, (point) => point.forEach((x, axis) => {
    low[axis] = Math.min(low[axis], x);
    high[axis] = Math.max(high[axis], x);
  }));
  const center = scaled(add(low, high), 0.5);
  let radius = 0;
  for_each_vertex(surfaces, (point) => radius = Math.max(radius, distance_between(point, center)));
  return {center, radius};
}

export function ball_around_balls(balls) {
  if (balls.length === 0) return {center: [0, 0, 0], radius: 0};
  const bound = (pick, side) => [0, 1, 2].map((axis) =>
    balls.map(({center, radius}) => center[axis] + side * radius).reduce((a, b) => pick(a, b)));
  const center = scaled(add(bound(Math.min, -1), bound(Math.max, 1)), 0.5);
  const reach = (ball) => distance_between(ball.center, center) + ball.radius;
  return {center, radius: balls.reduce((most, ball) => Math.max(most, reach(ball)), 0)};
}

/**
 * Circles a target. Everything here is in doubles, and the eye's frame has the target at
 * (0, 0, -1), so the floats that reach the graphics card suit any scale and any origin.
 * Several viewers may share one camera. It sends a 'change' event when it moves.
 */
export class Camera extends EventTarget {
  /** The first view holds `ball`, from one side and from `elevation` radians above. */
  constructor(ball, up, elevation = 0.65) {
    super();
    Object.assign(this, {home: ball, up, home_elevation: elevation});
    this.reset();
  }

  /** Returns to the first view. */
  reset() {
    this.set_angles(-0.5, this.home_elevation);
    this.fit(this.home);
  }

  /** Fits a ball, to which `reset` then returns. */
  set_home(ball) {
    this.home = ball;
    this.fit(ball);
  }

  set_up(up) {
    this.up = up;
    this.reset();
  }

  /** Fills the view with a ball. */
  fit({center, radius}) {
    this.target = center;
    this.distance = this.fitted_distance = 1.05 * (radius || 1) / half_view;
    this.announce();
  }

  /** Turns the scene about its up axis, and tilts it, but never over the top. */
  turn(right, up) {
    this.set_angles(
      this.azimuth + right, Math.min(Math.max(this.elevation - up, -Math.PI / 2), Math.PI / 2));
    this.announce();
  }

  /** Slides the scene across the screen, in halves of its shorter side. */
  pan(right, up) {
    const axis = (row) => [0, 4, 8].map((column) => this.rotation[column + row]);
    const across = add(scaled(axis(0), right), scaled(axis(1), up));
    this.target = add(this.target, scaled(across, -half_view * this.distance));
    this.announce();
  }

  /** Enlarges the scene about a point of the screen, given from its middle as for `pan`. */
  zoom(factor, [right, up] = [0, 0]) {
    const [nearest, farthest] = [this.fitted_distance / 1e5, this.fitted_distance * 1e3];
    const distance = Math.min(Math.max(this.distance / factor, nearest), farthest);
    const drift = 1 - this.distance / distance;
    this.distance = distance;
    this.pan(right * drift, up * drift);
  }

  /** From the frame of `matrix` to the eye's. */
  to_eye(matrix) {
    // The target is subtracted first, while that is still exact.
    const about_target = product(scale_and_move(1, scaled(this.target, -1)), matrix);
    return product(scale_and_move(1 / this.distance, [0, 0, -1]), this.rotation, about_target);
  }

  /** From the eye's frame to the screen, with depth enough for all of `ball`. */
  projection(width, height, ball) {
    const reach = (distance_between(ball.center, this.target) + ball.radius) / this.distance;
    const [near, far] = [Math.max(0.9 - reach, 0.02), 1.1 + 2 * reach];
    const focus = Math.min(width, height) / half_view;
    return [focus / width, 0, 0, 0, 0, focus / height, 0, 0,
      0, 0, (near + far) / (near - far), -1, 0, 0, 2 * near * far / (near - far), 0];
  }

  /**
   * The plane of a section as [a, b, c, d], where ax + by + cz + d is positive on the eye's side.
   * The coordinates are the eye's, but measured from the target.
   */
  plane_of({axis, point}) {
    const in_eye = this.to_eye(scale_and_move(1, point)).slice(12, 15);
    const normal = this.rotation.slice(4 * axis, 4 * axis + 3);
    const offset = normal.reduce((sum, x, i) => sum + x * in_eye[i], 0);
    return scaled([...normal, -offset - normal[2]], offset > 0 ? -1 : 1);
  }

  set_angles(azimuth, elevation) {
    Object.assign(this, {azimuth, elevation});
    this.rotation =
      product(turn_about_x(elevation), turn_about_y(azimuth), upright_turns.get(this.up));
  }

  announce() {
    this.dispatchEvent(new Event('change'));
  }
}
