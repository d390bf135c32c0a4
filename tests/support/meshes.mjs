// Small meshes for the program's tests. A mesh is {vertices, triangles}.

import fs from 'node:fs';

/** Writes an OBJ file, and returns its name. */
export function write_mesh(name, {vertices, triangles}) {
  fs.writeFileSync(name, [
    ...vertices.map((vertex) => `v ${vertex.join(' ')}\n`),
    ...triangles.map((corners) => `f ${corners.map((corner) => corner + 1).join(' ')}\n`),
  ].join(''));
  return name;
}

/** Writes an OBJ file with an object for each key, and returns its name. */
export function write_objects(name, objects) {
  fs.writeFileSync(name, Object.entries(objects).flatMap(([key, {vertices, triangles}]) => [
    `o ${key}\n`,
    ...vertices.map((vertex) => `v ${vertex.join(' ')}\n`),
    ...triangles.map((corners) => `f ${corners.map((i) => i - vertices.length).join(' ')}\n`),
  ]).join(''));
  return name;
}

/** One triangle for every three points. */
export function soup(...vertices) {
  const triangle = (_, i) => [3 * i, 3 * i + 1, 3 * i + 2];
  return {vertices, triangles: Array.from({length: vertices.length / 3}, triangle)};
}

/** The box from the origin to `size`. */
export function box(size = [1, 1, 1]) {
  const corner = (_, i) => size.map((length, axis) => length * ((i >> axis) & 1));
  const faces = [
    [0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
  return {
    vertices: Array.from({length: 8}, corner),
    triangles: faces.flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]]),
  };
}

/** A ring about the z axis, of radius 1 and `2 * steps ** 2` triangles. */
export function ring(steps, tube_radius) {
  const mesh = {vertices: [], triangles: []};
  const index = (i, j) => (i % steps) * steps + (j % steps);
  for (let i = 0; i < steps; ++i) {
    for (let j = 0; j < steps; ++j) {
      const [around, across] = [i, j].map((step) => 2 * Math.PI * step / steps);
      const radius = 1 + tube_radius * Math.cos(across);
      mesh.vertices.push(
        [radius * Math.cos(around), radius * Math.sin(around), tube_radius * Math.sin(across)]);
      mesh.triangles.push([index(i, j), index(i + 1, j), index(i + 1, j + 1)],
        [index(i, j), index(i + 1, j + 1), index(i, j + 1)]);
    }
  }
  return mesh;
}

/** The mesh scaled, and then moved by `offset` along every axis. */
export function moved({vertices, triangles}, scale, offset = 0) {
  return {vertices: vertices.map((vertex) => vertex.map((x) => x * scale + offset)), triangles};
}

export function shifted({vertices, triangles}, offset) {
  return {vertices: vertices.map((vertex) => vertex.map((x, axis) => x + offset[axis])), triangles};
}
