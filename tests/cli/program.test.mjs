// What holds for every command.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {box, moved, write_mesh} from '../support/meshes.mjs';
import {assert_error, bundled, graze, graze_text, shell} from '../support/program.mjs';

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

test('output that is lost is an error', () => {
  for (const args of ['--version', '--help', `info ${cube}`, `collide ${cube} ${cube} --json`]) {
    assert_error(shell(`graze ${args} >/dev/full`), /cannot write.*No space/);
    assert_error(shell(`graze ${args} >&-`), /cannot write/);
  }
  fs.copyFileSync(bundled('knot'), 'knot.obj');
  assert_error(shell('graze collide knot.obj knot.obj --pairs | true'), /Broken pipe/);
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
