import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import {source_dir} from '../support/program.mjs';
import {json_lines, run_queries} from '../support/queries.mjs';

const normal_tolerance = 1e-3;

const apart = (p, q) => Math.hypot(...p.map((x, i) => x - q[i]));

function swapped({id, a, b, expect, ...rest}) {
  const {point_a, point_b, normal} = expect;
  return {...rest, id: `${id}, swapped`, a: b, b: a, expect: {
    ...expect,
    ...(point_a && {point_a: point_b, point_b: point_a}),
    ...(normal && {normal: normal.map((x) => -x)}),
  }};
}

function assert_contacts({contacts}, {min_points, max_points, normal, depth, region, tolerance}) {
  const shown = JSON.stringify(contacts);
  assert.ok(min_points <= contacts.length && contacts.length <= max_points, shown);
  contacts.forEach((contact, index) => {
    const is_inside = (x, i) => region.min[i] - tolerance <= x && x <= region.max[i] + tolerance;
    const is_elsewhere = ({point}) => apart(point, contact.point) > tolerance;
    assert.ok(contact.point.every(is_inside), shown);
    assert.ok(contacts.slice(0, index).every(is_elsewhere), shown);
    assert.ok(apart(contact.normal, normal) <= normal_tolerance, shown);
  });
  assert.ok(Math.abs(Math.max(...contacts.map((one) => one.depth)) - depth) <= tolerance, shown);
}

function assert_answer(answer, {tolerance = 0, ...expect}) {
  if (expect.hit === false) delete expect.time;
  for (const [key, wanted] of Object.entries(expect)) {
    const got = [answer[key]].flat();
    assert.equal(typeof got[0], typeof [wanted].flat()[0], JSON.stringify(answer));
    const error = apart([wanted].flat(), got);
    assert.ok(error <= (key === 'normal' ? normal_tolerance : tolerance),
      `${key} is ${got}, not ${wanted}`);
  }
  if (!('distance' in expect)) return;
  assert.ok([...answer.point_a, ...answer.point_b].every(Number.isFinite));
  assert.ok(Math.abs(Math.hypot(...answer.normal) - 1) < 1e-12);
}

const cases = ['reported.jsonl', 'contacts.jsonl']
  .flatMap((name) => fs.readFileSync(path.join(source_dir, 'tests', 'cases', name), 'utf8')
    .trim().split('\n'))
  .map((line) => JSON.parse(line)).flatMap((one) => [one, swapped(one)]);
const {status, answers} = run_queries(json_lines(cases));

test('every case is answered, in order', () => {
  assert.equal(cases.length, 2 * (56 + 11));
  assert.deepEqual(answers.map(({id}) => id), cases.map(({id}) => id));
  assert.equal(status, 0);
});

cases.forEach(({id, query, expect}, i) => {
  test(id, () => (query === 'contacts' ? assert_contacts : assert_answer)(answers[i], expect));
});
