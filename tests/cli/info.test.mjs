import assert from 'node:assert/strict';
import test from 'node:test';

import {box, moved, shifted, soup, write_mesh, write_objects} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';

test('measures a box', () => {
  write_mesh('box.obj', box([1, 2, 3]));
  const {volume, center_of_mass, parts, ...counts} = graze_json('info', 'box.obj');
  assert_near([volume, ...center_of_mass], [6, 0.5, 1, 1.5], 1e-12);
  assert.deepEqual(parts.map((part) => [part.name, part.volume]), [['box', volume]]);
  assert.deepEqual(counts, {
    triangles: 12, vertices: 8, area: 22, min: [0, 0, 0], max: [1, 2, 3], closed: true,
    open_edges: 0, self_intersections: 0, self_intersections_capped: false,
  });
  assert.match(graze_text('info', 'box.obj'),
    /area +22\n +volume +6\n +centre of mass +\(0\.5, 1, 1\.5\)\n.*\n +max +\(1, 2, 3\)\n/);
  assert.match(graze_text('info', 'box.obj'), /closed +yes\n +self-intersections +none\n/);
});

test('lists the parts, with no volume for one that has no inside', () => {
  write_objects('kit.obj', {block: box([2, 2, 2]), cube: shifted(box(), [4, 0, 0]),
    foil: soup([0, 0, 9], [3, 0, 9], [0, 3, 9])});
  const {triangles, volume, parts} = graze_json('info', 'kit.obj');
  assert.deepEqual([triangles, ...parts.map(({name}) => name)], [25, 'block', 'cube', 'foil']);
  assert_near(volume, 9, 1e-9);
  assert_near(parts.flatMap((part) => [part.volume, ...part.center_of_mass]),
    [8, 1, 1, 1, 1, 4.5, 0.5, 0.5, 0, 1, 1, 9], 1e-9);
  assert.match(graze_text('info', 'kit.obj'),
    /parts +3\n\npart .*\nblock +12 +yes +8 +\(1, 1, 1\)\n.*\nfoil +1 +no +0 \(no inside\) /);
});

test('leaves a sheet out of the volume of the part that holds it', () => {
  const {vertices, triangles} = box([2, 2, 2]);
  write_mesh('flag.obj', {vertices: [...vertices, [0, 0, 9], [3, 0, 9], [0, 3, 9]],
    triangles: [...triangles, [8, 9, 10]]});
  const {volume, center_of_mass} = graze_json('info', 'flag.obj');
  assert_near([volume, ...center_of_mass], [8, 1, 1, 1], 1e-9);
});

test('counts open edges', () => {
  const {vertices, triangles} = box();
  write_mesh('open.obj', {vertices, triangles: triangles.slice(2)});
  assert.match(graze_text('info', 'open.obj'), /closed +no, 4 open edges/);
});

test('counts self-intersections up to the cap, and says when it stops', () => {
  const copies = (count) => soup(...Array(count).fill([[0, 0, 0], [1, 0, 0], [0, 1, 0]]).flat());
  write_mesh('five.obj', copies(5));
  write_mesh('many.obj', copies(200));
  assert.match(graze_text('info', 'five.obj'), /self-intersections +10 pairs/);
  assert.match(graze_text('info', 'many.obj'), /self-intersections +at least 10,000 pairs/);
  assert.equal(graze_json('info', 'many.obj').self_intersections_capped, true);
  assert.equal(graze_json('info', 'many.obj', '--cap', '20000').self_intersections, 199 * 100);
  assert_error(graze('info', 'five.obj', '--cap', '0'), /--cap: .*at least 1/);
});

test('keeps the digits of a small part far from the origin', () => {
  write_mesh('far.obj', moved(box(), 0.1, 5000000.123));
  assert.deepEqual(graze_json('info', 'far.obj').max, Array(3).fill(0.1 + 5000000.123));
  assert.match(graze_text('info', 'far.obj'), /max +\(5000000\.223, .*\n +size +\(0\.1, /);
});

test('describes a mesh that is one point', () => {
  write_mesh('point.obj', soup([1, 2, 3], [1, 2, 3], [1, 2, 3]));
  assert.match(graze_text('info', 'point.obj'), /min +\(1, 2, 3\)[^]*closed +no/);
});
