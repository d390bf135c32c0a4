// What holds for every command.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {box, moved, write_mesh, write_objects} from '../support/meshes.mjs';
import {assert_error, bundled, graze, graze_text, shell} from '../support/program.mjs';
import {json_lines, run_queries} from '../support/queries.mjs';
import {ball_at, write_scene} from '../support/scenes.mjs';

const cube = write_mesh('cube.obj', box());

test('--version names the vector target', () => {
  assert.match(graze_text('--version'), /^graze \d+\.\d+\.\d+ \(\w.*\)\n$/);
});

test('every command has help with examples, and takes --threads', () => {
  const [, list] = graze_text('--help').match(/Commands:\n([^]*?)\n\n/);
  const commands = list.match(/(?<=^ {2})\w+/gm);
  assert.ok(commands.includes('collide'));
  for (const command of commands) {
    assert.match(graze_text(command, '--help'),
      new RegExp(`--threads N[^]*Examples:\n {2}graze ${command} `));
  }
});

test('the thread count changes no answer', () => {
  const args = ['collide', bundled('knot'), bundled('knot'), '--quaternion', '9,1,2,3', '--pairs'];
  const expected = graze_text(...args);
  assert.equal(graze_text(...args, '--threads', '1'), expected);
  assert.equal(graze_text('--threads', '99999999999', ...args), expected);
  for (const count of ['0', '-1', '1.5', 'many']) {
    assert_error(graze(...args, '--threads', count), /--threads: /);
  }
});

test('bad usage is an error that points to the help', () => {
  assert_error(graze(), /command is required.*'graze --help'/);
  assert_error(graze('colide', cube, cube), /unknown command.* 'colide'/);
  assert_error(graze('collide', cube), /B is required.*'graze collide --help'/);
  assert_error(graze('collide', cube, cube, '--fast'), /unknown argument '--fast'/);
  assert_error(graze('collide', cube, cube, '--position'), /--position/);
});

test('a bad file is an error that names it', () => {
  fs.writeFileSync('index.obj', 'v 0 0 0\nf 1 1 7\n');
  write_mesh('huge.obj', moved(box(), 1e99));
  for (const name of ['missing.obj', 'index.obj', 'huge.obj']) {
    assert_error(graze('info', name, '--json'), new RegExp(name));
    assert_error(graze('collide', cube, name), new RegExp(name));
  }
});

/** The arguments of each command, on a mesh and on the files that `write_uses` makes. */
const commands_on = (mesh) => ({
  info: mesh,
  collide: `${mesh} ${cube}`,
  distance: `${mesh} ${cube} --position 3,0,0`,
  compare: `${mesh} ${cube} --position 1,0,0`,
  query: 'queries.jsonl',
  clash: `${mesh} scene.json`,
  simulate: 'scene.json --seconds 0.01',
});

function write_uses(name) {
  const {shape} = ball_at([0, 0, 0]);
  write_scene({bodies: [{name, shape}]});
  fs.writeFileSync('queries.jsonl',
    json_lines([{id: name, query: 'intersects', a: {shape}, b: {shape}}]));
}

const file_options = [['collide', '--html'], ['distance', '--html'], ['compare', '--html'],
  ['compare', '--csv'], ['clash', '--html'], ['clash', '--csv'], ['simulate', '--html'],
  ['simulate', '--trajectory']];

test('output that is lost is an error', () => {
  write_uses('ball');
  const lines = Object.entries(commands_on(cube)).map((words) => words.join(' '));
  const closed_pipe = 'exec 3> >(true); wait $!';
  for (const args of ['--version', '--help', ...lines, ...lines.map((line) => `${line} --json`)]) {
    assert_error(shell(`graze ${args} >/dev/full`), /cannot write.*No space/);
    assert_error(shell(`graze ${args} >&-`), /cannot write/);
    assert_error(shell(`${closed_pipe}; graze ${args} >&3`), /cannot write.*Broken pipe/);
  }
  fs.copyFileSync(bundled('knot'), 'knot.obj');
  assert_error(shell('graze collide knot.obj knot.obj --pairs | true'), /Broken pipe/);
});

test('a file that cannot be finished is an error, and is not left behind', () => {
  write_uses('ball');
  fs.mkdirSync('out');
  for (const [command, option] of file_options) {
    const line = `graze ${command} ${commands_on(cube)[command]} ${option}`;
    assert_error(shell(`${line} /dev/full`), /cannot write \/dev\/full: No space/);
    assert_error(shell(`ulimit -f 0; ${line} out/file`), /cannot write out\/file: File too large/);
    assert.deepEqual(fs.readdirSync('out'), []);
  }
});

const odd_name = '=1,"\'</script><!--\x1b[2J\x07\x7f\x9b\u202e';

/** Bytes that are not UTF-8 are read as U+FFFD, which JSON spells out and the text never uses. */
function assert_plain(text) {
  // eslint-disable-next-line no-control-regex
  assert.doesNotMatch(text, /[\0-\x09\x0b-\x1f\x7f-\x9f\u202e\ufffd]/);
}

test('names stay text in all that any command writes', () => {
  write_uses(`${odd_name}\0\r\n`);
  fs.mkdirSync('odd');
  const objects = write_objects('objects.obj', {[odd_name]: box(), '\xff': box()});
  const mesh = String.raw`$'odd/=<!--"\x1b[2J\xff\n.obj'`;
  assert.equal(shell(`cp ${objects} ${mesh}`).status, 0);
  const run = (command, options) => {
    const {status, stdout, stderr} =
      shell(`graze ${command} ${commands_on(mesh)[command]} ${options}`);
    assert.deepEqual([status, stderr], [command === 'clash' ? 1 : 0, '']);
    assert_plain(stdout);
    return stdout;
  };
  for (const command of Object.keys(commands_on(mesh))) {
    run(command, '');
    JSON.parse(run(command, '--json'));
  }
  assert.equal(JSON.parse(run('query', '')).id, `${odd_name}\0\r\n`);
  assert.equal(JSON.parse(run('simulate', '--json')).bodies[0].name, `${odd_name}\0\r\n`);
  for (const [command, option] of file_options) {
    run(command, `${option} written`);
    const text = fs.readFileSync('written', 'utf8');
    assert_plain(text);
    assert.doesNotMatch(text, option === '--html' ? /<\/script><!--|=<!--/ : /(^|,)"?=/m);
  }
});

test('names stay text in errors', () => {
  const shape = {type: 'sphere', radius: 1};
  const name = `${odd_name}\0\r\n`;
  const faults = [{[name]: 1}, {shape: name}, {shape: {type: name}}, {shape, motion: name},
    {shape: {type: 'mesh', file: `${odd_name}\n.obj`}}];
  const results = faults.flatMap((body) => [
    graze('clash', write_scene({bodies: [body]})),
    graze('simulate', 'scene.json'),
    run_queries(json_lines([{query: 'distance', a: body, b: body}])),
  ]);
  fs.writeFileSync('bad.obj', `v 0 0 ${odd_name}`);
  const floor = {name, shape: {type: 'halfspace', normal: [0, 0, 1], offset: 0}};
  results.push(graze('info', 'bad.obj'), graze('simulate', write_scene({bodies: [floor]})),
    graze('collide', cube, cube, '--position', odd_name),
    graze('collide', cube, cube, '--html', odd_name));
  for (const {status, stderr} of results) {
    assert.equal(status, 2);
    assert.match(stderr, /^graze: .*\n$/);
    assert_plain(stderr);
  }
});

test('file names stay text', () => {
  // An escape sequence, a new line, a stray byte, an overlong slash, a C1 control, a change of
  // direction and a cut-off character, as both bash and the program spell them.
  const name = String.raw`é齿\x1b[2J\x0a\xff\xc0\xaf\xc2\x9b\xe2\x80\xae{}%s\xe9.obj`;
  assert.ok(shell(`graze info $'${name}'`).stderr.includes(name));
  assert.ok(shell(`graze info ${cube} $'${name}'`).stderr.includes(name));
  const {stdout} = shell(`cp ${cube} $'${name}'; graze collide $'${name}' ${cube}`);
  assert.ok(stdout.startsWith(`A: ${name}, 12 triangles\n`), stdout);
});
