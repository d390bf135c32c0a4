// Reads what page.hpp writes.

import {by_id} from './dom.js';
import {identity, product, scale_and_move} from './matrix.js';

export const page_data = () => JSON.parse(by_id('data').textContent);

export function unpack(ArrayType, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new ArrayType(bytes.buffer);
}

/** The `matrix` of an item made of packed points, at a pose. */
export const points_matrix = ({center, radius}, pose) =>
  product(pose, scale_and_move(radius, center));

export const points_item = (kind, points, pose = identity) =>
  ({kind, values: unpack(Float32Array, points.values), matrix: points_matrix(points, pose)});

export const mesh_item = ({vertices, triangles, pose}) =>
  ({...points_item('surface', vertices, pose), triangles: unpack(Uint32Array, triangles)});
