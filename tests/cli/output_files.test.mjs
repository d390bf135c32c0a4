import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {box, write_mesh} from '../support/meshes.mjs';
import {assert_error, graze, graze_text, shell} from '../support/program.mjs';

const cube = write_mesh('cube.obj', box());
const compare = `graze compare ${cube} ${cube} --position 1,0,0`;
const read = (name) => fs.readFileSync(name, 'utf8');

test('an earlier file survives a write that fails half way, and nothing is left behind', () => {
  fs.mkdirSync('out');
  fs.writeFileSync('out/view.html', 'earlier');
  assert_error(shell(`ulimit -f 4; graze collide ${cube} ${cube} --html out/view.html`),
    /cannot write out\/view\.html: File too large/);
  assert.deepEqual([fs.readdirSync('out'), read('out/view.html')], [['view.html'], 'earlier']);
});

test('a new file follows the umask, and a replaced one keeps its mode and its links', () => {
  const mode = () => fs.statSync('real.csv').mode & 0o777;
  fs.symlinkSync('real.csv', 'link.csv');
  assert.equal(shell(`umask 027; ${compare} --csv link.csv`).status, 0);
  assert.equal(mode(), 0o640);
  assert.equal(shell(`umask 022; ${compare} --csv link.csv --layout binary`).status, 0);
  assert.equal(mode(), 0o640);
  assert.match(read('real.csv'), /^binary,obb,,1,/m);
});

test('pipes and standard output are written in place', () => {
  assert.match(shell(`${compare} --csv >(cat) >text.txt`).stdout, /^layout,tree,/);
  assert.equal(shell(`${compare} --csv /dev/fd/1 >both.txt`).status, 0);
  assert.match(read('both.txt'), /^layout,tree,[^]*At this pose/);
});

test('refuses a path that cannot work, or that would lose a file', () => {
  const before = read(cube);
  fs.symlinkSync('loop', 'loop');
  const causes = {
    'missing/view.html': /no such folder/, '.': /is a folder/, 'loop': /cannot write loop/,
    [`./${cube}`]: /also uses/, '--json': /expected a file name/, '': /expected a file name/,
  };
  for (const [path, cause] of Object.entries(causes)) {
    assert_error(graze('collide', cube, cube, '--html', path), cause);
  }
  assert_error(shell(`${compare} --csv same --html ./same`), /also uses/);
  assert.equal(read(cube), before);
});

test('a page changes nothing in the text', () => {
  assert.equal(graze_text('collide', cube, cube, '--html', 'view.html'),
    graze_text('collide', cube, cube));
});
