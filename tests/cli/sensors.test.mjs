import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {box, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';

const cube = write_mesh('cube.obj', box());
fs.writeFileSync('frame.xyz', '0.5 0.5 3\nnan nan nan\n0.5 0.5 2\n');

test('info counts the points of a cloud, and the cells of its voxels', () => {
  assert.deepEqual(graze_json('info', 'frame.xyz'), {type: 'points', points: 2, skipped: 1,
    radius: 0, center_of_mass: [0.5, 0.5, 2.5], min: [0.5, 0.5, 2], max: [0.5, 0.5, 3]});
  const {cells, volume, max} = graze_json('info', 'frame.xyz', '--voxel-size', '0.5');
  assert.deepEqual([cells, volume, max], [2, 0.25, [1, 1, 3.5]]);
  assert.match(graze_text('info', 'frame.xyz'), /points +2\n +skipped, not finite +1\n/);
});

test('distance names the nearest point or cell', () => {
  const gap = graze_json('distance', 'frame.xyz', cube, '--radius', '0.25');
  assert_near(gap.distance, 0.75, 1e-12);
  assert.equal(gap.part_a, 2);
  const {cell_b} = graze_json('distance', cube, 'frame.xyz', '--voxel-size', '1');
  assert.deepEqual(cell_b, [0, 0, 2]);
  assert.match(graze_text('distance', cube, 'frame.xyz'), /shapes are 1 apart[^]*on point 2\n/);
});

test('collide finds a point inside a solid, and draws it', () => {
  const args = ['collide', cube, 'frame.xyz', '--position', '0,0,-1.5'];
  assert.deepEqual(graze_json(...args), {intersects: false});
  assert.match(graze_text(...args, '--solid', '--html', 'view.html'),
    /\(0\.5, 0\.5, 0\.5\), at the inside of A and point 2 of B/);
  assert.match(fs.readFileSync('view.html', 'utf8'), /"census":"2 points"/);
});

test('refuses options that do not apply, and a file that is cut off', () => {
  assert_error(graze('collide', cube, 'frame.xyz', '--pairs'), /needs two meshes/);
  assert_error(graze('distance', cube, cube, '--radius', '1'), /is for point clouds/);
  assert_error(graze('info', 'frame.xyz', '--radius', '1', '--voxel-size', '1'), /not both/);
  fs.writeFileSync('cut.pcd', 'FIELDS x y z\nPOINTS 1000000\nDATA binary\nabcd');
  assert_error(graze('info', 'cut.pcd'), /cut\.pcd: byte \d+: .*1000000/);
});
