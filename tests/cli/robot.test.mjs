// `graze robot`, on the bundled arm and on a rod whose answers have a closed form.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';
import {source_dir} from '../support/program.mjs';

const arm = (name) => `${source_dir}/data/arm/${name}`;

function written(name, text) {
  fs.writeFileSync(name, text);
  return name;
}

// A ball of radius 0.1 that circles at a distance of 1, and another at a quarter turn.
const rod = written('rod.urdf', `<robot name="rod"><link name="base"/>
  <link name="tip &lt;1&gt;"><collision><origin xyz="1 0 0"/>
  <geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="turn" type="revolute"><parent link="base"/><axis xyz="0 0 1"/>
  <child link="tip &lt;1&gt;"/><limit lower="-3" upper="3" effort="1" velocity="1"/>
  </joint></robot>`);
const ball = ['--scene', written('ball.json', JSON.stringify({bodies: [
  {name: 'ball', shape: {type: 'sphere', radius: 0.1}, pose: {position: [0, 1, 0]}}]}))];

function answer(...args) {
  const {status, stdout, stderr} = graze('robot', ...args, '--json');
  assert.equal(stderr, '');
  return {status, ...JSON.parse(stdout)};
}

test('check says which rows are free', () => {
  const rows = written('rows.csv', 'turn\n0\n1.5\n1.3\n4\n');
  const {status, free, pairs, within_limits, check_seconds} = answer('check', rod, rows, ...ball);
  assert.deepEqual({status, free, pairs, within_limits},
    {status: 1, free: [true, false, true, true], pairs: [[], [['tip <1>', 'ball']], [], []],
      within_limits: [true, true, true, false]});
  assert.ok(check_seconds > 0);
  assert.equal(answer('check', rod, rows, ...ball, '--clearance', '0.1').free[2], false);
  assert.equal(answer('check', '--allow', 'ball,tip <1>', rod, rows, ...ball).status, 0);
  assert.match(graze('robot', 'check', rod, rows, ...ball).stdout,
    /row 2: tip <1> meets ball\n\nBeyond a joint's limits: 1 row. In row 4, turn is 4/);
});

test('the robot of a scene stands where that puts it, and is no obstacle to itself', () => {
  const scene = written('own.json', JSON.stringify({
    bodies: [{name: 'ball', shape: {type: 'sphere', radius: 0.1}, pose: {position: [0, 1, 2]}}],
    robots: [{file: rod, name: 'first', pose: {position: [0, 0, 2]}},
      {file: rod, name: 'second', pose: {position: [-2, 0, 2]}}]}));
  const rows = written('own.csv', 'turn\n0\n1.57\n3\n');
  assert.deepEqual(answer('check', rod, rows, '--scene', scene).pairs,
    [[], [['tip <1>', 'ball']], [['tip <1>', 'second/tip <1>']]]);
});

test('a joint that has no column gets a note', () => {
  assert.match(graze('robot', 'check', arm('arm.urdf'), written('one.csv', 'elbow\n1\n')).stdout,
    /Held still, for lack of a column: waist at 0, /);
});

test('path finds where each edge is first blocked', () => {
  const {status, edges} = answer('path', rod, written('path.csv', 'turn\n-1\n0\n3\n'), ...ball);
  assert.deepEqual([status, edges[0], edges[1].names], [1, {free: true}, ['tip <1>', 'ball']]);
  assert_near(3 * edges[1].fraction, Math.PI / 2 - 2 * Math.asin(0.1) - 5e-5, 5e-5);
  assert.match(graze_text('robot', 'path', rod, 'path.csv'), /^The path is free: 2 edges proved/);
});

test('info lists the joints, and the pairs that pairs leaves to check', () => {
  const plain = graze_json('robot', 'info', arm('arm.urdf'));
  assert.equal(plain.variables.length, 7);
  assert.equal(plain.pairs.length, 9 * 8 / 2 - 8);
  assert.match(graze_text('robot', 'info', arm('arm.urdf')),
    /elbow +revolute +forearm +-2.7 +2.7 +30/);
  const srdf = graze_text('robot', 'pairs', arm('arm.urdf'), '--srdf', arm('arm.srdf'));
  const fewer = graze_json('robot', 'info', arm('arm.urdf'), '--srdf', written('new.srdf', srdf));
  assert.equal(fewer.pairs.length, plain.pairs.length - srdf.match(/Never/g).length);
  assert.deepEqual(fewer.poses.map(({name}) => name), ['home', 'pick', 'place']);
});

test('a package can be given', () => {
  fs.copyFileSync(arm('arm.urdf'), 'moved.urdf');
  assert_error(graze('robot', 'info', 'moved.urdf'), /link "fork".*package:\/\/arm\/fork.obj/);
  graze_text('robot', 'info', '--package', `arm=${arm('')}`, 'moved.urdf');
});

test('what is not checked is named', () => {
  const rows = written('still.csv', 'turn\n0\n0\n');
  const text = fs.readFileSync(rod, 'utf8');
  const drawn = written('drawn.urdf', text.replaceAll('collision', 'visual'));
  assert_error(graze('robot', 'path', drawn, rows), /--visual/);
  const bare = written('bare.urdf', text.replace(/<collision>.*<\/collision>/s, ''));
  assert_error(graze('robot', 'path', bare, rows), /no shapes/);
  const partly = written('partly.urdf', text.replace('"base"/>',
    '"base"><visual><geometry><sphere radius="1"/></geometry></visual></link>'));
  assert.match(graze_text('robot', 'path', partly, rows), /Not checked.*: base\./);
  const srdf = written('none.srdf', '<robot name="rod"/>');
  assert.match(graze_text('robot', 'check', rod, rows, '--srdf', srdf), /graze robot pairs/);
  assert_error(graze('robot', 'check', rod, written('big.csv', 'turn\n1e300\n')), /too large/);
});

test('bad input is named', () => {
  assert_error(graze('robot'), /a command is required \(see 'graze robot --help'\)/);
  assert_error(graze('robot', 'check', rod), /ROWS.*graze robot check --help/);
  assert_error(graze('robot', 'path', rod, written('one.csv', 'turn\n0\n')), /needs at least 2/);
  assert_error(graze('robot', 'check', rod, written('bad.csv', 'turn,tilt\n0,0\n')), /"tilt"/);
  assert_error(graze('robot', 'check', rod, 'one.csv', '--package', 'arm'), /NAME=FOLDER/);
  assert_error(graze('robot', 'check', rod, 'one.csv', '--html', rod), /rod.urdf/);
  assert.match(graze_text('robot', 'path', '--help'), /graze robot path \[OPTIONS\] URDF ROWS/);
});
