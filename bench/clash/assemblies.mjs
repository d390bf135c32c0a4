// Usage: node bench/clash/assemblies.mjs FOLDER
// Writes the assemblies that `scripts/bench --clash` times. Each is a folder of 1,000 binary STL
// files, with about a million triangles in all.

import fs from 'node:fs';
import path from 'node:path';

import {box, lathe, moved, ring, shifted, turned, write_stl} from '../../tests/support/meshes.mjs';

let state = 1;

/** Park and Miller's generator, so that every run writes the same files. */
function random() {
  state = state * 48271 % 2147483647;
  return state / 2147483647;
}

const random_triple = (size) => [0, 1, 2].map(() => size * (random() - 0.5));
const random_angles = () => random_triple(2 * Math.PI);

/** The unit cube about the origin, with each triangle cut into `steps ** 2`. */
function fine_cube(steps) {
  const {vertices, triangles} = box();
  const mesh = {vertices: [], triangles: []};
  for (const corners of triangles) {
    const [a, b, c] = corners.map((corner) => vertices[corner]);
    const add = (i, j) =>
      mesh.vertices.push(a.map((x, k) => x + (i * (b[k] - x) + j * (c[k] - x)) / steps - 0.5)) - 1;
    const add_triangle = (...places) => mesh.triangles.push(places.map((place) => add(...place)));
    for (let i = 0; i < steps; ++i) {
      for (let j = 0; i + j < steps; ++j) {
        add_triangle([i, j], [i + 1, j], [i, j + 1]);
        if (i + j + 1 < steps) add_triangle([i + 1, j], [i + 1, j + 1], [i, j + 1]);
      }
    }
  }
  return mesh;
}

const cubes = [8, 9, 10].map(fine_cube);
const ball = {
  vertices: cubes[1].vertices.map((vertex) => vertex.map((x) => x / Math.hypot(...vertex) / 2)),
  triangles: cubes[1].triangles,
};
const hoop = moved(ring(23, 0.29), 0.45);
const sleeve = lathe([[0.3, -0.1], [0.3, 0.1], [0.1, 0.1], [0.1, -0.1]], 128);
const shaft = lathe([[0, -0.3], [0.1, -0.3], [0.1, 0], [0.1, 0.05], [0.1, 0.3], [0, 0.3]], 128);

/** The parts in a cell of a grid. */
const assemblies = {
  cubes: (cell) => [turned(shifted(cubes[Math.floor(3 * random())], cell), [0.4, 0.7, 1.1])],
  rings: (cell) => [shifted(turned(hoop, random_angles()), cell)],
  balls: (cell) => [shifted(shifted(turned(ball, random_angles()), cell), random_triple(0.1))],
  shafts: (cell) => {
    const angles = random_angles();
    return [sleeve, shaft].map((part) => shifted(turned(part, angles), cell));
  },
};

if (process.argv.length !== 3) {
  console.error('usage: node bench/clash/assemblies.mjs FOLDER');
  process.exit(2);
}
for (const [name, parts_in] of Object.entries(assemblies)) {
  const folder = path.join(process.argv[2], name);
  fs.mkdirSync(folder, {recursive: true});
  for (let i = 0, count = 0; count < 1000; ++i) {
    const cell = [100, 10, 1].map((stride) => Math.floor(i / stride) % 10);
    for (const part of parts_in(cell)) write_stl(path.join(folder, `${count++}.stl`), part);
  }
}
