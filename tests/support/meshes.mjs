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

/** A closed outline of `[radius, z]` points, swept about the z axis in `steps` facets. */
export function lathe(outline, steps) {
  const vertices = outline.flatMap(([radius, z]) => Array.from({length: steps}, (_, step) => {
    const angle = 2 * Math.PI * step / steps;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  }));
  const index = (i, j) => (i % outline.length) * steps + (j % steps);
  const triangles = [];
  outline.forEach(([radius], i) => {
    const [next_radius] = outline[(i + 1) % outline.length];
    for (let j = 0; j < steps; ++j) {
      if (radius > 0) triangles.push([index(i, j), index(i, j + 1), index(i + 1, j + 1)]);
      if (next_radius > 0) triangles.push([index(i, j), index(i + 1, j + 1), index(i + 1, j)]);
    }
  });
  return {vertices, triangles};
}

/** The mesh turned about the x, y and z axes in turn, by three angles in radians. */
export function turned({vertices, triangles}, angles) {
  const turn = (vertex, angle, axis) => {
    const [i, j, result] = [(axis + 1) % 3, (axis + 2) % 3, [...vertex]];
    result[i] = Math.cos(angle) * vertex[i] - Math.sin(angle) * vertex[j];
    result[j] = Math.sin(angle) * vertex[i] + Math.cos(angle) * vertex[j];
    return result;
  };
  return {vertices: vertices.map((vertex) => angles.reduce(turn, vertex)), triangles};
}

/** Writes a binary STL file, which rounds to floats, and returns its name. */
export function write_stl(name, {vertices, triangles}) {
  const bytes = Buffer.alloc(84 + 50 * triangles.length);
  bytes.writeUInt32LE(triangles.length, 80);
  triangles.forEach((corners, i) => corners.forEach((corner, j) => {
    vertices[corner].forEach((x, axis) => bytes.writeFloatLE(x, 96 + 50 * i + 12 * j + 4 * axis));
  }));
  fs.writeFileSync(name, bytes);
  return name;
}
