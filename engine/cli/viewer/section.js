// A section plane: {axis, point}, across one of the world's axes and through a point. The renderer
// removes the side that faces the eye from each item that has `is_cut`.

import {transform_point} from './matrix.js';

const square_corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
const square_triangles = new Uint32Array([0, 1, 2, 0, 2, 3]);

/** The square in which the plane meets the ball around a part, as a surface. */
function cap_item({axis, point}, {center, radius}) {
  const side = (turns) => [0, 1, 2].map((i) => i === (axis + turns) % 3 ? radius : 0);
  const middle = center.map((x, i) => i === axis ? point[i] : x);
  return {kind: 'surface', values: square_corners, triangles: square_triangles,
    matrix: [...side(1), 0, ...side(2), 0, ...side(0), 0, ...middle, 1]};
}

/** The segments in which the plane meets a surface. */
function outline_item({axis, point}, {values, triangles, matrix}) {
  const heights = Float64Array.from({length: values.length / 3}, (_, i) =>
    transform_point(matrix, values[3 * i], values[3 * i + 1], values[3 * i + 2])[axis] -
      point[axis]);
  const ends = [];
  triangles.forEach((from, corner) => {
    const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    // A triangle has either two such edges or none.
    if ((heights[from] > 0) === (heights[to] > 0)) return;
    const share = heights[from] / (heights[from] - heights[to]);
    for (let i = 0; i < 3; ++i) {
      ends.push(values[3 * from + i] * (1 - share) + values[3 * to + i] * share);
    }
  });
  return {kind: 'segments', values: new Float32Array(ends), matrix};
}

/**
 * The items of a part under a section, which may be null. The cut has an outline, and is filled
 * if the part `has_inside`. `ball` holds the part.
 */
export function cut_items(item, {ball, has_inside}, section) {
  if (!section) return [item];
  const cut = {...item, is_cut: true};
  const {axis, point} = section;
  if (Math.abs(ball.center[axis] - point[axis]) > ball.radius) return [cut];
  if (has_inside) cut.cap = {...cap_item(section, ball), color: item.color, stripe: item.stripe};
  const color = item.color.map((byte) => byte / 2);
  return [cut, {...outline_item(section, item), color, width: 1.5}];
}
