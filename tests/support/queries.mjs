// Runs `graze query`.

import {spawnSync} from 'node:child_process';

import {program} from './program.mjs';

/** Each query is an object, or the text of its line. */
export const json_lines = (queries) =>
  queries.map((query) => `${typeof query === 'string' ? query : JSON.stringify(query)}\n`).join('');

/** The exit status, standard error and parsed answers of `graze query ARGS` with this input. */
export function run_queries(input, args = ['-']) {
  const {status, stdout, stderr} = spawnSync(program, ['query', ...args],
    {input, encoding: 'utf8', maxBuffer: 1 << 28, timeout: 60000});
  return {status, stderr, answers: stdout.split('\n').slice(0, -1).map((line) => JSON.parse(line))};
}
