import assert from 'node:assert/strict';
import test from 'node:test';

import {box, moved, soup, write_mesh} from '../support/meshes.mjs';
import {assert_error, graze, graze_json, graze_text} from '../support/program.mjs';

test('measures a box', () => {
  write_mesh('box.obj', box([1, 2, 3]));
  assert.deepEqual(graze_json('info', 'box.obj'), {
    triangles: 12, vertices: 8, area: 22, min: [0, 0, 0], max: [1, 2, 3], closed: true,
    open_edges: 0, self_intersections: 0, self_intersections_capped: false,
  });
  assert.match(graze_text('info', 'box.obj'),
    /area +22\n.*\n +max +\(1, 2, 3\)\n.*\n +closed +yes\n +self-intersections +none\n/);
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
