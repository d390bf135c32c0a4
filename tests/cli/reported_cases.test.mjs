import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import {source_dir} from '../support/program.mjs';
import {json_lines, run_queries} from '../support/queries.mjs';

const normal_tolerance = 1e-3;

function is_answered({query, a, b}) {
  if (query === 'signed_distance') return a.shape.type !== 'mesh' && b.shape.type !== 'mesh';
  return query === 'intersects' || query === 'distance';
}

function swapped({id, a, b, expect, ...rest}) {
  const {point_a, point_b, normal} = expect;
  return {...rest, id: `${id}, swapped`, a: b, b: a, expect: {
    ...expect,
    ...(point_a && {point_a: point_b, point_b: point_a}),
    ...(normal && {normal: normal.map((x) => -x)}),
  }};
}

function assert_answer(answer, {tolerance = 0, ...expect}) {
  for (const [key, wanted] of Object.entries(expect)) {
    const got = [answer[key]].flat();
    assert.equal(typeof got[0], typeof [wanted].flat()[0], JSON.stringify(answer));
    const error = Math.hypot(...[wanted].flat().map((x, i) => x - got[i]));
    assert.ok(error <= (key === 'normal' ? normal_tolerance : tolerance),
      `${key} is ${got}, not ${wanted}`);
  }
  if (!('distance' in expect)) return;
  assert.ok([...answer.point_a, ...answer.point_b].every(Number.isFinite));
  assert.ok(Math.abs(Math.hypot(...answer.normal) - 1) < 1e-12);
}

const cases = fs.readFileSync(path.join(source_dir, 'tests', 'cases', 'reported.jsonl'), 'utf8')
  .trim().split('\n').map((line) => JSON.parse(line))
  .filter(is_answered).flatMap((one) => [one, swapped(one)]);
const {status, answers} = run_queries(json_lines(cases));

test('every case is answered, in order', () => {
  assert.ok(cases.length > 0);
  assert.deepEqual(answers.map(({id}) => id), cases.map(({id}) => id));
  assert.equal(status, 0);
});

cases.forEach(({id, expect}, i) => test(id, () => assert_answer(answers[i], expect)));
