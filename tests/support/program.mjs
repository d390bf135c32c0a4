// Runs the graze program, in a scratch folder that lasts as long as the test script.

import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const program = path.resolve(process.env.GRAZE_PROGRAM);
export const source_dir = path.resolve(process.env.GRAZE_SOURCE_DIR);
export const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'graze-test-')));
process.chdir(scratch);
process.on('exit', () => fs.rmSync(scratch, {recursive: true, force: true, maxRetries: 5}));

const spawn_options = {encoding: 'utf8', maxBuffer: 1 << 28};

export const bundled = (name) => path.join(source_dir, 'data', 'meshes', `${name}.obj`);

export const graze = (...args) => spawnSync(program, args, spawn_options);

/** Runs a line of bash, in which `graze` is the program. */
export const shell = (line) =>
  spawnSync('bash', ['-o', 'pipefail', '-c', `graze() { "$0" "$@"; }; ${line}`, program],
    spawn_options);

/** What a run that must succeed prints. */
export function graze_text(...args) {
  const {status, stdout, stderr} = graze(...args);
  assert.deepEqual({status, stderr}, {status: 0, stderr: ''});
  return stdout;
}

export const graze_json = (...args) => JSON.parse(graze_text(...args, '--json'));

/** Asserts that a run printed only one line, an error that matches, and ended with status 2. */
export function assert_error({status, stdout, stderr}, pattern) {
  assert.match(stderr, /^graze: .*\n$/);
  assert.match(stderr, pattern);
  assert.deepEqual({status, stdout}, {status: 2, stdout: ''});
}

export function assert_near(actual, expected, tolerance) {
  const values = [actual].flat();
  assert.ok([expected].flat().every((value, i) => Math.abs(values[i] - value) <= tolerance),
    `${actual} is not within ${tolerance} of ${expected}`);
}
