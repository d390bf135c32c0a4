import assert from 'node:assert/strict';
import test from 'node:test';

import {box, moved, soup, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';

const cube = write_mesh('cube.obj', box());
const inner = write_mesh('inner.obj', moved(box(), 0.5, 0.25));

test('gives the gap, its ends and its direction', () => {
  const a = write_mesh('a.obj',
    soup([9, 9, 9], [9, 9, 8], [9, 8, 9], [0, 0, 0], [4, 0, 0], [0, 4, 0]));
  const b = write_mesh('b.obj', soup([0, 0, 0], [0, 1, 0], [1, 1, 0]));
  const args = ['distance', a, b, '--position', '1,2,0.5', '--quaternion', '1,1,0,0'];
  const gap = graze_json(...args);
  assert.deepEqual([gap.intersects, gap.triangle_a, gap.triangle_b], [false, 1, 0]);
  assert_near([gap.distance, ...gap.point_a, ...gap.point_b, ...gap.normal],
    [0.5, 1, 2, 0, 1, 2, 0.5, 0, 0, 1], 1e-12);
  assert.match(graze_text(...args),
    /0\.5 apart[^]*A +\(1, 2, 0\), on triangle 1\n.*\(1, 2, 0\.5\), on triangle 0\n.*\(0, 0, 1\)/);
});

test('gives 0 for meshes that touch, and the way out for meshes that overlap', () => {
  const flush = graze_json('distance', cube, cube, '--position', '1,0,0');
  assert.deepEqual([flush.intersects, flush.distance], [true, 0]);
  assert_near(flush.normal, [1, 0, 0], 0);
  assert.match(graze_text('distance', cube, cube, '--position', '1,0,0'), /meshes touch/);

  const args = ['distance', cube, cube, '--position', '0.5,0.95,0.5'];
  const {intersects, distance, normal, point_a, point_b} = graze_json(...args, '--starts', '0');
  assert.ok(intersects);
  assert_near([distance, ...normal, point_a[1], point_b[1]], [-0.05, 0, 1, 0, 1, 0.95], 1e-12);
  assert.match(graze_text(...args), /overlap by 0\.05\.[^]*move B by +\(0, 0\.05, 0\)/);
  assert_error(graze(...args, '--starts', '-1'), /--starts/);
  assert_error(graze(...args, '--html', cube), /cube\.obj/);
});

test('a mesh inside another meets it only as a solid', () => {
  assert_near(graze_json('distance', cube, inner).distance, 0.25, 1e-12);
  assert_near(graze_json('distance', cube, inner, '--solid').distance, -0.75, 1e-12);
  assert.deepEqual(graze_json('collide', cube, inner, '--solid'),
    {intersects: true, pair_count: 0, inside: 'b'});
  assert.match(graze_text('collide', inner, cube, '--solid'), /A, or a piece of it, lies inside B/);
  assert.deepEqual(graze_json('collide', cube, inner, '--solid', '--position', '2,0,0'),
    {intersects: false, pair_count: 0});
});

test('an open mesh cannot be solid', () => {
  const open = write_mesh('sheet.obj', soup([0, 0, 0], [1, 0, 0], [0, 1, 0]));
  for (const command of ['collide', 'distance']) {
    assert_error(graze(command, cube, open, '--solid'), /sheet\.obj: .*3 (open )?edges/);
  }
});
