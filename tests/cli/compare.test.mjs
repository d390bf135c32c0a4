import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {box, moved, ring, soup, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';

const hoop = write_mesh('hoop.obj', ring(24, 0.2));
const cube = write_mesh('cube.obj', box());
const pose = ['--position', '-0.5,0.1,0', '--quaternion', '5,1,2,0'];

const sweep = (a, b, ...more) => graze_json('compare', a, b, '--poses', '8', ...more);
const counts = ({rows}) => rows.map(({obb, aabb}) => [obb.box_tests, aabb.box_tests]);

test('at one pose, both trees of both layouts find the pairs that collide does', () => {
  const {pair_count} = graze_json('collide', hoop, hoop, ...pose);
  assert.ok(pair_count > 0);
  const [wide, binary] = [[], ['--layout', 'binary']].map(
    (layout) => graze_json('compare', hoop, hoop, ...pose, ...layout));
  for (const {poses, rows, obb, aabb} of [wide, binary]) {
    assert.deepEqual([poses, rows], [1, undefined]);
    assert.deepEqual([obb.pair_count, aabb.pair_count], [pair_count, pair_count]);
    for (const key of ['box_tests', 'triangle_tests', 'query_seconds', 'build_seconds', 'bytes']) {
      assert.ok(obb[key] > 0 && aabb[key] > 0, key);
    }
    assert.ok(aabb.bytes < obb.bytes);
  }
  assert.deepEqual([wide.layout, binary.layout], ['wide', 'binary']);
  assert.ok(binary.obb.box_tests < binary.aabb.box_tests);
});

test('either pose option alone, even the identity, measures one pose', () => {
  assert.equal(graze_json('compare', cube, cube, '--position', '0,0,0').poses, 1);
  assert.match(graze_text('compare', cube, cube, '--quaternion', '1,0,0,0'),
    /box tests +\S+ +\S+[^]*At this pose, (OBB|AABB) trees/);
});

test('names no faster tree where neither is used', () => {
  assert.match(graze_text('compare', cube, cube, '--position', '100,0,0'),
    /query time .* even\n[^]*too far apart for either tree/);
});

const triangle = soup([0, 0, 0], [1, 0, 0], [0, 1, 0]);
const awkward_pairs = {
  'a bead that fits through a ring': [ring(24, 0.05), moved(box(), 0.1)],
  'meshes far from their origins': [moved(ring(24, 0.2), 1, 1e6), moved(box(), 1, -3e6)],
  'tiny meshes': [moved(ring(24, 0.2), 1e-7), moved(box(), 1e-7)],
  'a speck and a huge box': [moved(box(), 1e-3), moved(box(), 1e4)],
  'two lone triangles': [triangle, triangle],
};
for (const [name, [a, b]] of Object.entries(awkward_pairs)) {
  test(`the sweep goes from far apart through contact for ${name}`, () => {
    const {rows} = sweep(write_mesh('a.obj', a), write_mesh('b.obj', b));
    const contact = rows.findIndex(({gap}) => gap === 0);
    assert.ok(rows.every((row, i) => i === 0 || row.gap < rows[i - 1].gap));
    assert.ok(rows.slice(0, contact).every(({obb}) => obb.pair_count === 0));
    assert.equal(rows[0].obb.triangle_tests, 0);
    assert.ok(rows[contact].obb.pair_count >= 1);
    assert.ok(rows[contact + 1].obb.pair_count >= 1);
  });
}

test('the sweep copes with meshes that have no area', () => {
  const point = write_mesh('point.obj', soup([1, 2, 3], [1, 2, 3], [1, 2, 3]));
  for (const other of [point, cube]) {
    assert.doesNotMatch(graze_text('compare', point, other, '--poses', '2'), /nan|inf/);
  }
});

test('the seed alone chooses the poses, at any scale', () => {
  const expected = counts(sweep(hoop, hoop));
  const large = write_mesh('large.obj', moved(ring(24, 0.2), 2 ** 20));
  assert.deepEqual(counts(sweep(large, large, '--threads', '1')), expected);
  assert.notDeepEqual(counts(sweep(hoop, hoop, '--seed', '2')), expected);
});

test('the CSV has the rows of the JSON, whose totals are their sums', () => {
  const result = sweep(hoop, cube, '--csv', 'rows.csv');
  const [names, ...lines] =
    fs.readFileSync('rows.csv', 'utf8').trim().split('\n').map((line) => line.split(','));
  assert.equal(lines.length, 2 * result.rows.length);
  lines.forEach((cells, i) => {
    const {layout, tree, ...numbers} = Object.fromEntries(names.map((name, j) => [name, cells[j]]));
    const row = result.rows[i >> 1];
    assert.deepEqual([layout, tree], ['wide', i % 2 ? 'aabb' : 'obb']);
    assert.deepEqual(Object.fromEntries(Object.entries(numbers).map(([k, v]) => [k, Number(v)])),
      {...result[tree], ...row[tree], gap: row.gap, poses: 8});
  });
  assert.equal(result.poses, 8 * result.rows.length);
  for (const key of ['box_tests', 'triangle_tests', 'pair_count', 'query_seconds']) {
    assert_near(result.obb[key], result.rows.reduce((sum, {obb}) => sum + 8 * obb[key], 0), 1e-9);
  }
});

test('refuses bad options by name', () => {
  assert_error(graze('compare', cube, cube, '--layout', 'quad'), /--layout: .*wide or binary/);
  assert_error(graze('compare', cube, cube, '--poses', '0'), /--poses: /);
  assert_error(graze('compare', cube, cube, '--seed', '-1'), /--seed: /);
});
