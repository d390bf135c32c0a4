// docs/limits.md: past a limit the refusal needs little memory, and a lack of memory is an error.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {box, moved, ring, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, program, shell} from '../support/program.mjs';
import {json_lines} from '../support/queries.mjs';
import {write_scene} from '../support/scenes.mjs';

const capped = (line, megabytes = 1000) => shell(`ulimit -v ${1024 * megabytes}; ${line}`);

// A sanitizer or an emulator takes addresses of its own.
const is_emulated = fs.readFileSync(program, 'latin1').startsWith('#!');
const skip = is_emulated || capped('graze --version').status !== 0;
const check = (name, steps) => test(name, {skip}, steps);

/** Writes a file, and returns its name. A `size` is made up with a hole, which takes no space. */
function write(name, content, size) {
  fs.writeFileSync(name, content);
  if (size) fs.truncateSync(name, size);
  return name;
}

const skip_scenes = skip || /needs pugixml/.test(graze('info', write('any.dae', '<')).stderr);
const cube = write_mesh('cube.obj', box());
const list = (count, item) => Array.from({length: count}, (_, i) => item(i));

function stl_header(triangles) {
  const bytes = Buffer.alloc(84);
  bytes.writeUInt32LE(triangles, 80);
  return bytes;
}

const ply_header = (vertices, faces, format = 'binary_little_endian') =>
  `ply\nformat ${format} 1.0\nelement vertex ${vertices}\nproperty float x\nproperty float y\n` +
  `property float z\nelement face ${faces}\nproperty list uint int vertex_indices\nend_header\n`;

check('a header with too many triangles is refused before its gigabytes are read', () => {
  const count = 2 ** 27 + 1;
  for (const name of [write('many.stl', stl_header(count), 84 + 50 * count),
    write('many.ply', ply_header(3, count), 17 * count),
    write('many.off', `OFF\n3 ${count} 0\n`, 17 * count)]) {
    assert_error(capped(`graze info ${name}`), /many\....: .*limit of 134217728 triangles/);
  }
  assert_error(capped(`graze info ${write('most.stl', stl_header(2 ** 27), 84 + 50 * 2 ** 27)}`),
    /most.stl: out of memory/);
});

check('a count that the file cannot hold takes no memory', () => {
  const points = '0 0 0\n1 0 0\n0 1 0\n';
  for (const count of [1e8, 2 ** 31 - 1]) {
    const binary_off = Buffer.alloc(99);
    binary_off.writeInt32BE(count, binary_off.write('OFF BINARY\n'));
    for (const [name, content] of [
      ['a.stl', stl_header(count)],
      ['a.ply', ply_header(count, 1)],
      ['a.ply', ply_header(3, count, 'ascii') + points],
      ['a.ply', `${ply_header(3, 1, 'ascii')}${points}${count} 0 1 2\n`],
      ['a.off', `OFF\n${count} 1 0\n${points}`],
      ['a.off', `OFF\n3 ${count} 0\n${points}`],
      ['a.off', `OFF\n3 1 0\n${points}${count} 0 1 2\n`],
    ]) {
      assert_error(capped(`graze info ${write(name, content)}`), /more than the file could hold/);
    }
    assert_error(capped(`graze info ${write('a.off', binary_off)}`), /a.off: byte \d+: /);
  }
});

check('coordinates end at 1e60', () => {
  assert.equal(capped(`graze info ${write_mesh('far.obj', moved(box(), 1e60))}`).status, 0);
  assert_error(capped(`graze info ${write_mesh('far.obj', moved(box(), 2e60))}`), /of 1e60/);
  assert_error(capped(`graze collide ${cube} ${cube} --position 2e60,0,0`), /beyond 1e\+60/);
  for (const body of [{shape: {type: 'sphere', radius: 2e60}},
    {shape: {type: 'mesh', file: cube, scale: 2e60}}]) {
    assert_error(capped(`graze clash ${write_scene({bodies: [body]})}`),
      /bodies\[0\].*(at most 1e\+60|out of range)/);
  }
});

check('repeats and a huge polygon need little stack, and no quadratic time', () => {
  const count = 100000;
  const angles = list(count, (i) => 2 * Math.PI * i / count);
  write('repeats.obj', `v 0 0 0\nv 1 0 0\nv 0 1 0\n${'f 1 2 3\n'.repeat(count)}`);
  write('polygon.obj', angles.map((a) => `v ${Math.cos(a)} ${Math.sin(a)} 0\n`).join('') +
    `f ${list(count, (i) => i + 1).join(' ')}\n`);
  const run = (line) => JSON.parse(capped(`ulimit -s 1024 -t 120; graze ${line} --json`).stdout);
  for (const [name, triangles] of [['repeats.obj', count], ['polygon.obj', count - 2]]) {
    assert.equal(run(`info ${name}`).triangles, triangles);
    assert_near(run(`distance ${name} ${name} --position 0.1,0,0.001`).distance, 0.001, 1e-12);
  }
});

const ball = {shape: {type: 'sphere', radius: 1}};
const good_query = {query: 'intersects', a: ball, b: ball};

check('JSON nests 64 levels deep', () => {
  const with_id = (levels) => JSON.stringify(good_query)
    .replace('{', `{"id":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)},`);
  const deep = write('deep.json', '['.repeat(2e7));
  write('deep.jsonl', json_lines([with_id(64), with_id(65)]));
  assert.match(capped('graze query deep.jsonl').stdout, /true}\n.*more than 64 levels/);
  assert.match(capped(`graze query ${deep}`).stderr, /more than 64 levels/);
  assert_error(capped(`graze simulate ${deep}`), /more than 64 levels/);
});

check('a line that is larger than memory fails alone', () => {
  fs.appendFileSync(write('long.jsonl', '', 2 ** 29), `\n${json_lines([good_query])}`);
  const {status, stdout} = capped('graze query long.jsonl', 400);
  assert.equal(status, 2);
  assert.match(stdout, /^.*line 1: longer than 64 MiB.*\n.*"intersects":true}\n$/);
});

check('input without end is refused', () => {
  const {status, stderr} = capped('graze query /dev/zero');
  assert.deepEqual([status, /line 1 has no end/.test(stderr)], [2, true]);
  assert_error(capped('graze simulate /dev/zero'), /larger than 256 MiB/);
});

const hoop = write_mesh('hoop.obj', ring(100, 0.2));
const hoop_at = (scale) => ({type: 'mesh', file: hoop, scale});

check('bodies share the tree of a mesh, however they name it', () => {
  const count = 2000;
  const shapes = Object.fromEntries(list(count, (i) => [`hoop${i}`, hoop_at(1)]));
  const bodies =
    list(count, (i) => ({shape: `hoop${i}`, motion: 'static', pose: {position: [3 * i, 0, 0]}}));
  write_scene({shapes, bodies});
  for (const command of ['clash', 'simulate --seconds 0.01']) {
    const {status, stderr} = capped(`graze ${command} scene.json --html page.html`);
    assert.deepEqual([status, stderr], [0, '']);
    assert.ok(fs.statSync('page.html').size < 2e6);
  }
});

check('a scene may not copy a mesh at too many scales', () => {
  write_scene({bodies: list(1002, (i) => ({shape: hoop_at(1 + i)}))});
  for (const command of ['clash', 'simulate']) {
    assert_error(capped(`graze ${command} scene.json`), /hoop.obj .*1002 scales.*20000000/);
  }
});

check('queries may use a mesh at any number of scales', () => {
  const scales = [...list(2100, (i) => i + 1), 1];
  const at_side = {...ball, pose: {position: [-2, 0, 0]}};
  write('scales.jsonl', json_lines(scales.map((scale) =>
    ({query: 'distance', a: {shape: {type: 'mesh', file: cube, scale: -scale},
      pose: {position: [-3 - 2 * scale, 0, 0]}}, b: at_side}))));
  const answers = capped('graze query scales.jsonl').stdout.trim().split('\n');
  assert.deepEqual(answers.map((line) => Math.round(JSON.parse(line).distance)),
    scales.map((scale) => 2 * scale));
});

/** A glTF file whose one mesh has these many triangles, placed by `nodes`. The last is the root. */
function write_gltf(name, triangles, nodes) {
  const byteLength = 36 * triangles;
  write('mesh.bin', Float32Array.from(ring(2, 0.5).vertices.flat()), byteLength);
  return write(name, JSON.stringify({
    asset: {version: '2.0'}, scenes: [{nodes: [nodes.length - 1]}], nodes,
    meshes: [{primitives: [{attributes: {POSITION: 0}}]}],
    accessors: [{bufferView: 0, componentType: 5126, count: 3 * triangles, type: 'VEC3'}],
    bufferViews: [{buffer: 0, byteLength}], buffers: [{uri: 'mesh.bin', byteLength}],
  }));
}

/** The same as COLLADA. */
function write_collada(name, triangles, nodes) {
  const node = ({children}, i) => `<node id="n${i}">${children ?
    children.map((child) => `<instance_node url="#n${child}"/>`).join('') :
    '<instance_geometry url="#g"/>'}</node>`;
  return write(name, `<COLLADA><library_geometries><geometry id="g"><mesh><source id="s">
    <float_array id="a" count="9">1 0 0 0 1 0 0 0 1</float_array><technique_common>
    <accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
    </accessor></technique_common></source><vertices><input semantic="POSITION" source="#s"/>
    </vertices><triangles count="${triangles}"><input semantic="VERTEX" offset="0"/>
    <p>${'0 1 2 '.repeat(triangles)}</p></triangles></mesh></geometry></library_geometries>
    <library_nodes>${nodes.map(node).join('')}</library_nodes><library_visual_scenes><visual_scene>
    <node><instance_node url="#n${nodes.length - 1}"/></node></visual_scene></library_visual_scenes>
    </COLLADA>`);
}

const repeated = (levels, copies) =>
  [{mesh: 0}, ...list(levels, (i) => ({children: list(copies, () => i)}))];

test('nodes may not repeat or nest without bound', {skip: skip_scenes}, () => {
  for (const [name, write_nodes] of [['a.gltf', write_gltf], ['a.dae', write_collada]]) {
    const info = (triangles, nodes) => capped(`graze info ${write_nodes(name, triangles, nodes)}`);
    assert.match(info(2, repeated(1, 3)).stdout, /triangles +6\n/);
    assert_error(info(2, repeated(60, 2)), /instances exceeds the limit of 1000000/);
    assert_error(info(10000, repeated(1, 2100)), /instances add exceeds the limit of 20000000/);
    assert_error(info(2, repeated(600, 1)), /nesting exceeds the limit of 500/);
  }
  assert_error(capped(`graze info ${write('a.gltf', '['.repeat(2e7))}`), /limit of 500/);
  const deep = `<COLLADA>${'<a>'.repeat(1e6)}${'</a>'.repeat(1e6)}</COLLADA>`;
  assert_error(capped(`graze info ${write('a.dae', deep)}`), /limit of 500/);
});

/** Raises the cap until the command works. Every run before that must say what it lacked. */
function assert_fails_cleanly(line, least_megabytes) {
  const step = Number(process.env.GRAZE_MEMORY_STEP ?? 3);
  let failures = 0;
  for (let megabytes = least_megabytes; ; megabytes += step, ++failures) {
    fs.rmSync('out', {recursive: true, force: true});
    fs.mkdirSync('out');
    const {status, stderr} = capped(`graze ${line} >/dev/null`, megabytes);
    if (stderr === '' && (status === 0 || status === 1)) break;
    const context = `${line}, in ${megabytes} MB: status ${status}, ${stderr}`;
    assert.ok(status === 2 && /^(graze: .*out of memory.*\n)+$/.test(stderr), context);
    assert.deepEqual(fs.readdirSync('out'), [], context);
    assert.ok(megabytes < 1000, context);
  }
  assert.ok(failures > 0, line);
}

check('every command reports a lack of memory, wherever it comes', () => {
  let least = 8;
  while (capped('graze --version', least).status !== 0) least += 2;
  const hull = {type: 'convex', vertices: ring(40, 0.5).vertices};
  write('hoops.jsonl', json_lines(['distance', 'contacts'].map((query) =>
    ({query, a: {shape: hoop_at(1)}, b: {shape: hull, pose: {position: [0, 0, 2]}}}))));
  write_scene({bodies: [{shape: hoop_at(1), motion: 'static'},
    {shape: hull, pose: {position: [0, 0, 0.71]}}]});
  const pair = `${hoop} ${hoop} --position 0,0,0.5 --html out/page.html`;
  const lines = [`info ${hoop}`, `collide ${pair}`, `distance ${pair}`, `compare ${pair}`,
    'query hoops.jsonl', 'clash scene.json --html out/page.html',
    'simulate scene.json --seconds 0.02 --html out/page.html --trajectory out/steps.jsonl'];
  if (!skip_scenes) {
    lines.push(`info ${write_gltf('a.gltf', 20000, repeated(1, 1))} --cap 1`,
      `clash ${write_collada('a.dae', 50000, repeated(1, 1))}`);
  }
  for (const line of lines) assert_fails_cleanly(line, least);
});
