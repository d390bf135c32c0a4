import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';
import test from 'node:test';

import {box, ring, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, program, shell} from '../support/program.mjs';
import {json_lines, run_queries} from '../support/queries.mjs';

const point = {type: 'sphere', radius: 0};
const inline_cube = {type: 'mesh', ...box()};

/** The distance from a shape to the point (0, 0, height). */
const gap_to = (shape, {pose, height = 10, id = 7} = {}) =>
  ({id, query: 'distance', a: {shape, pose}, b: {shape: point, pose: {position: [0, 0, height]}}});

function distances(input, args) {
  const {status, stderr, answers} = run_queries(input, args);
  assert.deepEqual({status, stderr}, {status: 0, stderr: ''}, JSON.stringify(answers[0]));
  return answers.map(({distance}) => distance);
}

test('reads every shape and form of pose', () => {
  const bar = {type: 'box', size: [2, 4, 6]};
  const gaps = [
    [7, gap_to(bar)],
    [8, gap_to({type: 'sphere', radius: 2})],
    [7, gap_to({type: 'capsule', radius: 1, length: 4})],
    [8, gap_to({type: 'cylinder', radius: 1, length: 4})],
    [7.5, gap_to({type: 'cone', radius: 1, length: 5})],
    [7, gap_to({type: 'ellipsoid', radii: [1, 2, 3]})],
    [6, gap_to({type: 'convex', vertices: [[0, 0, 4], [1, 0, 0]]})],
    [7, gap_to({type: 'halfspace', normal: [0, 0, 2], offset: 6})],
    [9, gap_to(inline_cube)],
    [7, gap_to({...inline_cube, scale: 3})],
    [6, gap_to({...inline_cube, scale: [-1, 1, 4]})],
    [0.25, gap_to(inline_cube, {pose: {position: [-0.5, -0.5, 9.25]}})],
    [0, gap_to({...inline_cube, solid: true}, {pose: {position: [-0.5, -0.5, 9.25]}})],
    [7, gap_to(bar, {pose: {position: [0, 0, 1], quaternion: [3, 3, 0, 0]}})],
    [9, gap_to(bar, {pose: {rotation: [[0, 1, 0], [0, 0, 1], [1, 0, 0]]}})],
  ];
  assert_near(distances(json_lines(gaps.map(([, query]) => query))),
    gaps.map(([gap]) => gap), 1e-8);
});

test('a depth without end is the lowest double', () => {
  const half = (normal) => ({shape: {type: 'halfspace', normal, offset: 0}});
  const query = {query: 'signed_distance', a: half([0, 0, 1]), b: half([1, 0, 0])};
  assert.deepEqual(distances(json_lines([query])), [-Number.MAX_VALUE]);
});

test('a margin brings in contacts across a gap', () => {
  const query = {...gap_to(inline_cube, {height: 1.5}), query: 'contacts'};
  const [apart, near] = run_queries(json_lines([query, {...query, margin: 0.6}])).answers;
  assert.deepEqual(apart, {id: 7, contacts: []});
  const [contact] = near.contacts;
  assert.deepEqual(Object.keys(contact), ['point', 'normal', 'depth', 'patch', 'id']);
  assert_near([...contact.point, ...contact.normal, contact.depth],
    [0, 0, 1.25, 0, 0, 1, -0.5], 1e-9);
});

test('a body moves to its end pose, and the other rests', () => {
  const {a, b} = gap_to({type: 'sphere', radius: 1}, {pose: {position: [0, 0, 1]}});
  const falling_to = (z) =>
    ({query: 'time_of_impact', a, b: {...b, end_pose: {position: [0, 0, z]}}});
  const [short, through] = run_queries(json_lines([falling_to(3), falling_to(-6)])).answers;
  assert.deepEqual(short, {id: null, hit: false});
  assert.equal(through.hit, true);
  assert_near([through.time, ...through.point, ...through.normal], [0.5, 0, 0, 2, 0, 0, 1], 1e-9);
});

test('a compound answers every query as its nearest part does', () => {
  const ball = {type: 'sphere', radius: 1};
  const inner = {type: 'compound', parts: [{shape: ball, pose: {position: [0, 0, 3]}}]};
  const compound = {type: 'compound', parts: [{shape: inline_cube},
    {shape: inner, pose: {position: [0, 0, 2]}}]};
  const ask = (a) => run_queries(json_lines([
    ...['intersects', 'distance', 'signed_distance'].map((query) => ({...gap_to(point), query, a})),
    {...gap_to(point), query: 'contacts', margin: 4.5, a},
    {query: 'time_of_impact', a, b: {...gap_to(point).b, end_pose: {}}}])).answers.map(
    (answer) => answer.intersects ?? answer.distance ?? answer.time ?? answer.contacts[0].depth);
  assert_near(ask({shape: compound}), [false, 4, 4, -4, 0.4], 1e-6);
});

test('returns any id, and null for none', () => {
  const ids = [null, -3, 1.5, true, '', 'é"\n\u2028😀', [1, [2]], {b: 1, a: {}}];
  const queries = [...ids, undefined].map((id) => ({...gap_to(point), id}));
  assert.deepEqual(run_queries(json_lines(queries)).answers.map(({id}) => id), [...ids, null]);
});

test('takes blank lines, CRLF, a byte-order mark and no last line end', () => {
  const line = JSON.stringify(gap_to(point));
  assert.deepEqual(distances(`\ufeff\r\n${line}\r\n \t\n\n\ufeff${line}`), [10, 10]);
  assert.deepEqual(distances(''), []);
  assert.match(run_queries('\n\n{}').answers[0].error, /^line 3: /);
});

test('keeps the order on any number of threads', () => {
  const mesh = {type: 'mesh', file: write_mesh('ring.obj', ring(100, 0.25))};
  const queries = Array.from({length: 3000},
    (_, id) => gap_to(id % 7 === 0 ? mesh : point, {id, height: id}));
  const [one, many] = ['1', '8'].map(
    (threads) => run_queries(json_lines(queries), ['-', '--threads', threads]));
  assert.deepEqual(many, one);
  assert.deepEqual([one.status, one.answers.map(({id}) => id)], [0, queries.map(({id}) => id)]);
});

test('finds a mesh file from the folder of the queries', () => {
  fs.mkdirSync('job');
  write_mesh('job/part.obj', box([1, 1, 2]));
  write_mesh('part.obj', box([1, 1, 3]));
  const input = json_lines([1, 2].map((scale) => gap_to({type: 'mesh', file: 'part.obj', scale})));
  fs.writeFileSync('job/queries.jsonl', input);
  assert_near(distances('', ['job/queries.jsonl']), [8, 6], 1e-12);
  assert_near(distances(input), [7, 4], 1e-12);
});

for (const threads of ['1', '2']) {
  const name = `answers line by line, and reads a file once, on ${threads} threads`;
  test(name, {timeout: 60000}, async (t) => {
    const child = spawn(program, ['query', '-', '--threads', threads], {signal: t.signal});
    const answers = readline.createInterface({input: child.stdout})[Symbol.asyncIterator]();
    const ask = async (file) => {
      child.stdin.write(`${json_lines([gap_to({type: 'mesh', file})])}\n `);
      return JSON.parse((await answers.next()).value);
    };
    const file = `late${threads}.obj`;
    const missing = await ask(file);
    const first = await ask(write_mesh(file, box()));
    const again = await ask(`./${write_mesh(file, box([5, 5, 5]))}`);
    child.stdin.end();
    assert.deepEqual(await once(child, 'exit'), [2, null]);
    assert.match(missing.error, /^line 1: a\.shape\.file: .*late/);
    assert_near([first.distance, again.distance], [9, 9], 1e-12);
  });
}

const with_radius = (text) =>
  JSON.stringify(gap_to(point)).replace('"radius":0', `"radius":${text}`);
const with_corner = (index) => gap_to({...inline_cube, triangles: [[0, 1, 2], [0, index, 2]]});
const with_pose = (pose) => gap_to(point, {pose});
const faults = [
  [{...gap_to(point), extra: 1}, /extra: unknown key/],
  [{...gap_to(point), b: undefined}, /b: the key is missing/],
  [{...gap_to(point), query: 'gap'}, /query: expected intersects.*"gap"/],
  [{...gap_to(point), query: 'contacts', margin: -1}, /margin: .*not -1/],
  [{...gap_to(point), margin: 1}, /margin: only a contacts query/],
  [{...gap_to(point), a: {shape: point, end_pose: {}}}, /a\.end_pose: only a time_of_impact/],
  [{...gap_to(point), query: 'time_of_impact', b: {shape: point, end_pose: {position: [1]}}},
    /b\.end_pose\.position: /],
  [gap_to({type: 'compound', parts: [{shape: 'gear'}]}),
    /a\.shape\.parts\[0\]\.shape: expected an/],
  [gap_to({type: 'torus'}), /a\.shape\.type: expected box/],
  [gap_to({...point, length: 1}), /a\.shape\.length: unknown key/],
  [gap_to({type: 'box', size: [1, 1]}), /a\.shape\.size: .*not a list of 2/],
  [gap_to({type: 'box', size: [1, -1, 1]}), /a\.shape\.size\[1\]: .*not -1/],
  [gap_to({type: 'convex', vertices: []}), /a\.shape\.vertices: .*empty/],
  [gap_to({type: 'halfspace', normal: [0, 0, 0], offset: 0}), /a\.shape\.normal: /],
  [gap_to({...inline_cube, file: 'x.obj'}), /a\.shape: .*either file/],
  [gap_to({...inline_cube, solid: 1}), /a\.shape\.solid: expected true or false/],
  [gap_to({...inline_cube, scale: 0}), /a\.shape: .*scale/],
  [gap_to({type: 'mesh', file: 'part.obj\0'}), /a\.shape\.file: expected a file/],
  ...['"1"', 'null', 'true', '-1', '1e61', '1e999', 'NaN', '-Infinity', '1,"radius":2'].map(
    (text) => [with_radius(text), /a\.shape\.radius: /]),
  ...[-1, 0.5, 8, 2 ** 32, '1'].map(
    (index) => [with_corner(index), /a\.shape\.triangles\[1\]\[1\]: /]),
  [with_pose({quaternion: [0, 0, 0, 0]}), /a\.pose\.quaternion: .*zero/],
  [with_pose({rotation: [[1, 0, 0], [0, 1, 0], [0, 0, -1]]}), /a\.pose\.rotation: .*mirror/],
  [with_pose({quaternion: [1, 0, 0, 0], rotation: []}), /a\.pose: .*not both/],
  [`{"id":7,"expect":${'['.repeat(100000)}`, /expect\[0\].*nested more than 64/],
  ['{"id":7,"a":{', /a: not valid JSON at column 14/],
  [`${JSON.stringify(gap_to(point))}\r{}`, /exactly one query, and end in LF/],
];

test('a bad line names its number and key, and the others still run', () => {
  const {status, stderr, answers} =
    run_queries(json_lines([...faults.map(([query]) => query), gap_to(point)]));
  faults.forEach(([, pattern], i) => {
    assert.match(answers[i].error, pattern);
    assert.ok(answers[i].error.startsWith(`line ${i + 1}: `));
    assert.equal(answers[i].id, 7);
  });
  assert.deepEqual([status, answers.at(-1).distance], [2, 10]);
  assert.match(stderr, new RegExp(`${faults.length} lines .* line 1: extra: unknown key`));
});

test('refuses lines that are no query at all', () => {
  const line = JSON.stringify(gap_to(point));
  const {answers} = run_queries(json_lines(['[]', `${line}\0x`, 'x'.repeat(2 ** 26 + 1), line]));
  [/expected an object/, /zero byte/, /longer than 64 MiB/].forEach((pattern, i) => {
    assert.match(answers[i].error, pattern);
    assert.equal(answers[i].id, null);
  });
  assert.equal(answers[3].distance, 10);
});

test('says why text that looks like JSON is none', () => {
  const hints = {'// gaps': /no comments/, '{"id": 1, }': /no comma/, '{\'id\': 1}': /quotes/};
  const {answers} = run_queries(json_lines(Object.keys(hints)));
  Object.values(hints).forEach((hint, i) => assert.match(answers[i].error, hint));
});

test('fails as a whole if it cannot read or write', () => {
  assert_error(graze('query', 'absent.jsonl'), /absent\.jsonl: No such file/);
  assert_error(graze('query', '.'), /Is a directory/);
  fs.writeFileSync('wide.jsonl', `\ufeff${json_lines([gap_to(point)])}`, 'utf16le');
  assert_error(graze('query', 'wide.jsonl'), /UTF-16/);
  assert_error(shell('yes {} | graze query - >/dev/full; exit "${PIPESTATUS[1]}"'), /cannot write/);
});
