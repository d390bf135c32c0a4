// scripts/run on an imitated system: its PATH holds stand-ins for apt, sudo and the build tools.

import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import {box, write_mesh} from '../support/meshes.mjs';
import {program, scratch, shell, source_dir} from '../support/program.mjs';

const real_tools = ['bash', 'dirname', 'env', 'getconf', 'grep', 'mkdir', 'readlink', 'rm'];
const logs_and_chatters = 'echo "${0##*/} $*" >>"$LOG"; echo chatter';
const debian = {
  'id': 'echo 0',
  'dpkg-query': '[[ $3 == g++ || $3 == libhwy-dev ]] || echo "<installed>"',
  'apt-get': logs_and_chatters,
  'cmake': 'echo chatter',
  'ninja': 'echo chatter',
};

/** Runs scripts/run of a copy of the project, with the given bash lines as the system's tools. */
function run_script(tools, ...args) {
  const root = fs.mkdtempSync(path.join(scratch, 'a checkout '));
  const [bin, log] = [path.join(root, 'bin'), path.join(root, 'log')];
  fs.cpSync(path.join(source_dir, 'scripts'), path.join(root, 'scripts'), {recursive: true});
  fs.symlinkSync(path.join(source_dir, 'data'), path.join(root, 'data'));
  fs.mkdirSync(path.join(root, 'build/release/bin'), {recursive: true});
  fs.symlinkSync(program, path.join(root, 'build/release/bin/graze'));
  fs.writeFileSync(log, '');
  fs.mkdirSync(bin);
  for (const tool of shell(`type -P ${real_tools.join(' ')}`).stdout.trim().split('\n')) {
    fs.symlinkSync(tool, path.join(bin, path.basename(tool)));
  }
  for (const [tool, lines] of Object.entries(tools)) {
    fs.writeFileSync(path.join(bin, tool), `#!/usr/bin/env bash\n${lines}\n`, {mode: 0o755});
  }
  const result = spawnSync(path.join(root, 'scripts/run'), args,
    {encoding: 'utf8', env: {PATH: bin, LOG: log}});
  return {...result, log: fs.readFileSync(log, 'utf8')};
}

test('installs only what is missing, and leaves standard output to the program', () => {
  const {stdout, status, log} = run_script(debian, 'info', write_mesh('a b.obj', box()), '--json');
  assert.deepEqual([status, JSON.parse(stdout).triangles], [0, 12]);
  assert.match(log, /^apt-get .* update\napt-get .* install \S+ g\+\+ libhwy-dev\n$/);
});

test('with no arguments, finds where two bundled meshes meet', () => {
  const {stdout, status} = run_script(debian);
  assert.equal(status, 0);
  assert.match(stdout, /The surfaces meet in/);
});

test('passes on the exit status', () => {
  const {status, stderr} = run_script(debian, 'info', 'missing.obj');
  assert.equal(status, 2);
  assert.match(stderr, /graze: .*missing\.obj/);
});

test('uses sudo when not root, or says what to install', () => {
  const user = {...debian, id: 'echo 1000'};
  assert.match(run_script({...user, sudo: logs_and_chatters}, '--version').log,
    /^sudo .*apt-get .* update\nsudo .*apt-get .* install /);
  const {status, stderr, log} = run_script(user, '--version');
  assert.deepEqual([status, log], [2, '']);
  assert.match(stderr, /apt-get install g\+\+ libhwy-dev/);
});

test('on another system, builds if it can and otherwise names the packages', () => {
  assert.equal(run_script({cmake: 'true', ninja: 'true'}, '--version').status, 0);
  const {status, stderr} = run_script({}, '--version');
  assert.equal(status, 2);
  assert.match(stderr, /equivalents of the Debian packages: .*libeigen3-dev/);
});

test('never runs an old program after a failed build', () => {
  const {status, stdout} = run_script({...debian, ninja: 'false'}, '--version');
  assert.deepEqual([status, stdout], [2, '']);
});
