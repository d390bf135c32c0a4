import assert from 'node:assert/strict';
import test from 'node:test';

import {box, moved, soup, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';

const cube = write_mesh('cube.obj', box());
const floor = soup([0, 0, 0], [4, 0, 0], [0, 4, 0]);

function assert_region({region}, min, max, tolerance = 1e-12) {
  assert_near([...region.min, ...region.max], [...min, ...max], tolerance);
}

test('meshes apart, or one inside the other, do not meet', () => {
  assert.deepEqual(graze_json('collide', cube, cube, '--position', '2,0,0', '--pairs'),
    {intersects: false, pair_count: 0, pairs: []});
  const inner = write_mesh('inner.obj', moved(box(), 0.5, 0.25));
  assert.match(graze_text('collide', cube, inner, '--position', '0.1,0,0'),
    /do not meet[^]*B from \(0\.35, 0\.25, 0\.25\) to \(0\.85, 0\.75, 0\.75\)/);
});

test('touching counts, and the next double does not', () => {
  assert_region(graze_json('collide', cube, cube, '--position', '1,1,1'), [1, 1, 1], [1, 1, 1], 0);
  const beyond = `${1 + Number.EPSILON},1,1`;
  assert.equal(graze_json('collide', cube, cube, '--position', beyond).intersects, false);
});

test('names the pairs and where they meet', () => {
  const far = [[9, 9, 9], [9, 9, 8], [9, 8, 9]];
  const a = write_mesh('a.obj', soup(...far, ...floor.vertices));
  const b = write_mesh('b.obj', soup([1, 1, -1], [1, 1, 1], [3, 1, 1]));
  const result = graze_json('collide', a, b, '--pairs');
  assert.deepEqual([result.intersects, result.pair_count, result.pairs], [true, 1, [[1, 0]]]);
  assert_region(result, [1, 1, 0], [2, 1, 0]);
  assert.match(graze_text('collide', a, b),
    /meet in 1 pair of[^]*from \(1, 1, 0\) to \(2, 1, 0\)[^]* 1 +0 +\(1\.5, 1, 0\)\n$/);
});

const shared_parts = {
  coplanar: [[[1, 1, 0], [9, 1, 0], [1, 9, 0]], [1, 1, 0], [3, 3, 0]],
  slanted: [[[-1, -1, -1], [5, -1, 2], [-1, 5, -1]], [1, 0, 0], [1, 3, 0]],
  segment: [[[0, 0, -1], [2, 2, 1], [2, 2, 1]], [1, 1, 0], [1, 1, 0]],
  point: [[[1, 2, 0], [1, 2, 0], [1, 2, 0]], [1, 2, 0], [1, 2, 0]],
};
for (const [name, [corners, min, max]] of Object.entries(shared_parts)) {
  test(`bounds what a triangle shares with a ${name} one, at any scale and offset`, () => {
    for (const [scale, offset] of [[1, 0], [2 ** -40, 0], [2 ** 40, 0], [1, 2 ** 20]]) {
      const a = write_mesh('a.obj', moved(floor, scale, offset));
      const b = write_mesh('b.obj', moved(soup(...corners), scale, offset));
      const expected = moved({vertices: [min, max]}, scale, offset).vertices;
      assert_region(graze_json('collide', a, b), ...expected, 1e-7 * scale);
      assert_region(graze_json('collide', b, a), ...expected, 1e-7 * scale);
    }
  });
}

test('the text lists five pairs, or all with --pairs', () => {
  const args = ['collide', cube, cube, '--position', '0.5,0.4,0.3'];
  const {pairs} = graze_json(...args, '--pairs');
  const listed = (text) =>
    [...text.matchAll(/^ +(\d+) +(\d+) +\(/gm)].map(([, a, b]) => [Number(a), Number(b)]);
  assert.deepEqual(listed(graze_text(...args, '--pairs')), pairs);
  assert.deepEqual(listed(graze_text(...args)), pairs.slice(0, 5));
  assert.match(graze_text(...args), new RegExp(`and ${pairs.length - 5} more`));
});

test('takes negative numbers in every spelling', () => {
  for (const position of [['--position', '-0.5,-0.5,-0.5'], ['--position=-.5,-5e-1,-.5'],
    ['--position', '-.5, -.5, -.5']]) {
    assert_region(graze_json('collide', ...position, cube, cube), [0, 0, 0], [0.5, 0.5, 0.5]);
  }
});

test('turns B, by an exact quarter for a quaternion of any length, and then moves it', () => {
  const bar = write_mesh('bar.obj', box([4, 0.5, 0.5]));
  for (const quaternion of ['1,0,0,1', '-3,0,0,-3', '1e300,0,0,+1e300', '1e-300,0,0,1e-300']) {
    const result = graze_json('collide', cube, bar, '--quaternion', quaternion,
      '--position', '0.75,-4,0.25');
    assert_region(result, [0.25, 0, 0.25], [0.75, 0, 0.75]);
  }
});

test('refuses a bad pose by the name of its option', () => {
  for (const text of ['1,2', '1,2,3,4', '1,2,x', '1,,3', 'nan,0,0', '1e999,0,0', '1e99,0,0', '']) {
    assert_error(graze('collide', cube, cube, '--position', text), /--position: /);
  }
  for (const text of ['0,0,0,0', '1,0,0', 'inf,0,0,0']) {
    assert_error(graze('collide', cube, cube, '--quaternion', text), /--quaternion: /);
  }
});
