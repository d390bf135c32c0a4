import {add, distance_between, product, scale_and_move, scaled} from './matrix.js';
import {transform_point, turn_about_x, turn_about_y} from './matrix.js';

/** The tangent of half the angle of view, across the shorter side of the canvas. */
const half_view = 0.25;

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

/**
 * Circles a target. Everything here is in doubles, and the eye's frame has the target at
 * (0, 0, -1), so the floats that reach the graphics card suit any scale and any origin.
 * Several viewers may share one camera. It sends a 'change' event when it moves.
 */
export class Camera extends EventTarget {
  constructor(ball) {
    super();
    // From above and to one side, with z up.
    this.rotation = product(turn_about_x(0.65), turn_about_y(-0.5), turn_about_x(-Math.PI / 2));
    this.fit(ball);
  }

  /** Fills the view with a ball. */
  fit({center, radius}) {
    this.target = center;
    this.distance = this.fitted_distance = 1.05 * (radius || 1) / half_view;
    this.announce();
  }

  /** Turns the scene by these angles towards the right and the top of the screen. */
  turn(right, up) {
    this.rotation = product(turn_about_y(right), turn_about_x(-up), this.rotation);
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

  announce() {
    this.dispatchEvent(new Event('change'));
  }
}
