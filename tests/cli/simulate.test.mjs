import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import test from 'node:test';
import {setTimeout} from 'node:timers/promises';

import {box, write_mesh} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json, graze_text} from '../support/program.mjs';
import {program, shell} from '../support/program.mjs';
import {ball_at, bundled_scene, floor, trajectory_of, write_scene} from '../support/scenes.mjs';

const drop = write_scene({bodies: [floor, ball_at([0, 0, 1], {name: 'ball'})]}, 'drop.json');
const endless = ['simulate', drop, '--seconds', '1e9'];
const final_bodies = (scene, seconds) =>
  graze_json('simulate', write_scene(scene), '--seconds', `${seconds}`).bodies;

test('writes a line after each step, with every body in the order of the scene', () => {
  const still = {position: [1, 2, 30], quaternion: [0.8, 0, 0.6, 0]};
  const steps = trajectory_of({gravity: [0, -2, 0], time_step: 0.01, bodies: [
    ball_at([0, 0, 0], {velocity: [3, 0, 0]}),
    {...ball_at([]), pose: still, motion: 'static'},
    ball_at([0, 0, 9], {motion: 'kinematic', velocity: [0, 0, 1], angular_velocity: [0, 0, 1]}),
  ]}, 1);
  assert.equal(steps.length, 100);
  steps.forEach(({time, poses}, i) => {
    assert.equal(time, (i + 1) * 0.01);
    assert_near(poses[0].position, [3 * time, -time * time, 0], 0.01);
    for (const key of Object.keys(still)) assert_near(poses[1][key], still[key], 1e-12);
    assert_near(poses[2].position, [0, 0, 9 + time], 1e-9);
    assert_near(poses[2].quaternion, [Math.cos(time / 2), 0, 0, Math.sin(time / 2)], 1e-6);
  });
});

test('runs to the nearest step, and reports the mean time of one', () => {
  const run = (...options) => graze_json('simulate', drop, ...options);
  assert.deepEqual(['0', '1e-9', '0.1', '0.104'].map((s) => run('--seconds', s).steps),
    [0, 1, 12, 12]);
  assert.equal(run('--seconds', '0').step_seconds, 0);
  const start = Date.now();
  const {steps, step_seconds, time} = run();
  assert.deepEqual([steps, time], [1200, 10]);
  assert.ok(step_seconds > 0 && 1000 * steps * step_seconds <= Date.now() - start);
});

test('passes on mass, density, restitution, friction and sleeping', () => {
  const [light, heavy] = final_bodies({gravity: [0, 0, 0], bodies: [
    ball_at([0, 0, 0], {mass: Math.PI / 6, velocity: [4, 0, 0], restitution: 1}),
    ball_at([2, 0, 0], {density: 3})]}, 1);
  assert_near([light.velocity[0], heavy.velocity[0]], [-2, 2], 0.05);

  const sliding = (friction) => final_bodies(
    {bodies: [floor, ball_at([0, 0, 0.5], {friction, velocity: [7, 0, 0]})]}, 2)[1].velocity[0];
  assert_near([sliding(0), sliding(0.5)], [7, 5], 0.05);

  for (const sleeping of [true, false]) {
    assert.equal(final_bodies({sleeping, bodies: [floor, ball_at([0, 0, 1])]}, 5)[1].asleep,
      sleeping);
  }
});

test('passes on damping, groups, the centre of mass and the inertia', () => {
  const [, ghost, damped] = final_bodies({gravity: [0, 0, -2], bodies: [{...floor, group: 2},
    ball_at([0, 0, 0.5], {mask: 1}),
    ball_at([0, 5, 9], {velocity: [1, 0, 0], angular_velocity: [0, 0, 1], linear_damping: 1,
      angular_damping: 2})]}, 1);
  assert_near(ghost.velocity, [0, 0, -2], 1e-9);
  assert_near([damped.velocity[0], damped.angular_velocity[2]], [Math.exp(-1), Math.exp(-2)], 0.01);

  const [orbiting] = final_bodies({gravity: [0, 0, 0], bodies: [ball_at([0, 0, 0], {mass: 1,
    center_of_mass: [1, 0, 0], inertia: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    angular_velocity: [0, 0, Math.PI]})]}, 1);
  assert_near(orbiting.pose.position, [2, 0, 0], 0.01);
});

test('passes on constant forces, and what pairs say', () => {
  const [pushed] = final_bodies({gravity: [0, 0, 0],
    bodies: [ball_at([0, 0, 0], {mass: 10, force: [20, 0, 0], torque: [0, 3, 0]})]}, 1);
  assert_near([pushed.velocity[0], pushed.angular_velocity[1]], [2, 3], 1e-6);

  const [, ghost, skater] = final_bodies({
    bodies: [floor, ball_at([0, 0, 0.5]), ball_at([0, 5, 0.5], {velocity: [7, 0, 0]})],
    pairs: [{a: 'floor', b: 1, ignore: true}, {a: 'floor', b: 2, material: {friction: 0}}]}, 1);
  assert_near([ghost.velocity[2], skater.velocity[0], skater.velocity[2]], [-9.81, 7, 0], 1e-3);
});

/** A lamp on a bracket, a turntable, and a weight on a thread that a winch tears after 0.5 s. */
const jointed = {gravity: [0, 0, -10], time_step: 0.01,
  bodies: [ball_at([2, 0, 0], {name: 'lamp', mass: 3}),
    ball_at([0, 5, 0], {name: 'table', mass: 1}), ball_at([0, 9, 0], {name: 'weight', mass: 1})],
  joints: [{name: 'bracket', type: 'fixed', b: 'lamp', anchor: [0, 0, 0]},
    {type: 'hinge', b: 'table', anchor: [0, 5, 0], drive: {velocity: 8, damping: 1e6}},
    {name: 'thread\x1b', type: 'slider', b: 'weight', anchor: [0, 9, 0], break_force: 50,
      drive: {damping: 1e6}, keyframes: [{time: 0.5, velocity: 1}]}]};

test('reports what each joint exerts, and where it stands', () => {
  const [bracket, hinge] = graze_json('simulate', write_scene(jointed), '--seconds', '1').joints;
  assert.deepEqual(Object.keys(bracket), ['name', 'force', 'torque']);
  assert_near([...bracket.force, ...bracket.torque], [0, 0, 30, 0, -60, 0], 0.01);
  assert.equal(hinge.name, 'joints[1]');
  assert_near([hinge.position, hinge.velocity], [8, 8], 0.05);
  assert.deepEqual(graze_json('simulate', drop, '--seconds', '0').joints, []);
});

test('the trajectory has the position of each joint that has one', () => {
  for (const {time, joints: [bracket, hinge, thread]} of trajectory_of(jointed, 1)) {
    assert.equal(bracket, null);
    assert_near(hinge, 8 * time, 0.05);
    assert.equal(thread === null, time > 0.505, `at ${time} s`);
  }
  assert.deepEqual(Object.keys(trajectory_of({bodies: [floor]}, 0.01)[0]), ['time', 'poses']);
});

test('says which joints broke, and when', () => {
  const command = ['simulate', write_scene(jointed), '--seconds', '1'];
  const {broken, ...thread} = graze_json(...command).joints[2];
  assert.deepEqual(thread, {name: 'thread\x1b', force: [0, 0, 0], torque: [0, 0, 0]});
  assert.equal(broken.time, 0.51);
  assert.ok(broken.force[2] > 50);
  assert.match(graze_text(...command),
    /\(3 dynamic\) and 3 joints\n[^]*\nAt 0.51 s the joint thread\\x1b broke, under a force of \d/);
});

test('a compound comes to rest on a compound of half-spaces, also in the replay', () => {
  const wall = {shape: {type: 'halfspace', normal: [1, 0, 0], offset: -5}};
  const feet = [[-1, 0, -1], [1, 1, -1], [1, -1, -1]].map((place) => ball_at(place));
  const bodies = [
    {motion: 'static', shape: {type: 'compound', parts: [{shape: floor.shape}, wall]}},
    {pose: {position: [0, 0, 2]}, shape: {type: 'compound', parts: feet}}];
  const run = graze_json('simulate', write_scene({bodies}), '--seconds', '2', '--html', 'c.html');
  assert_near(run.bodies[1].pose.position, [0, 0, 1.5], 0.02);
  assert.doesNotMatch(fs.readFileSync('c.html', 'utf8').match(/id="data">(.*)<\/script>/)[1],
    /null/);
});

test('the motion is the same on any number of threads', () => {
  const on = (threads) => trajectory_of(bundled_scene('bowl'), 1, '--threads', threads).at(-1);
  assert.deepEqual(on('1'), on('4'));
});

test('the text says what ran and how it ended', () => {
  assert.match(graze_text('simulate', drop, '--seconds', '0.25'), new RegExp(
    String.raw`^drop.json: 2 bodies \(1 dynamic, 1 static\)\n\nSimulated 0.25 s in 30 steps.\n` +
    'A step took .*\nAt the end the greatest speed is 2.45, that of ball.\n$'));
  assert.match(graze_text('simulate', drop), /every dynamic body is asleep/);
  assert.match(graze_text('simulate', write_scene({bodies: []}), '--html', 'a.html'), /no bodies/);
  assert.match(graze_text('simulate', write_scene({bodies: [ball_at([0, 0, 0], {name: '\x1b'})]})),
    /that of \\x1b/);
});

test('names the cause of a bad scene or option', () => {
  const refused = (scene, cause) => assert_error(graze('simulate', write_scene(scene)), cause);
  refused({version: 2, joints: []}, /scene.json: version: .*version 2/);
  refused({bodies: [floor, ball_at([0, 0, 1], {mass: -1})]}, /scene.json: bodies\[1\].mass: /);
  refused({bodies: [ball_at([0, 0, 1]), {...floor, motion: 'dynamic'}]},
    /scene.json: bodies\[1\]: .*floor.*half-space/);
  refused({bodies: [floor], joints: [{name: 'knee\0', type: 'hinge', a: 0, b: 'floor'}]},
    /scene.json: joints\[0\]: joint "knee.*": it joins a body to itself/);
  for (const seconds of ['-1', 'nan', 'soon', '1e300']) {
    assert_error(graze('simulate', drop, '--seconds', seconds), /--seconds: /);
  }
});

test('an output may replace neither the scene, nor its meshes, nor the other output', () => {
  const file = write_mesh('cube.obj', box());
  const scene = write_scene({bodies: [{shape: {type: 'mesh', file}}]});
  for (const path of [scene, file, 'page.html']) {
    assert_error(graze('simulate', scene, '--trajectory', path, '--html', 'page.html'),
      /also uses/);
  }
});

/** Runs `action` on a folder with two earlier outputs, which must be all that it holds after. */
async function assert_outputs_survive(action) {
  const folder = fs.mkdtempSync('out');
  const names = ['page.html', 'steps.jsonl'];
  for (const name of names) fs.writeFileSync(`${folder}/${name}`, 'earlier');
  await action(folder,
    ['--html', `${folder}/${names[0]}`, '--trajectory', `${folder}/${names[1]}`]);
  assert.deepEqual(fs.readdirSync(folder), names);
  for (const name of names) assert.equal(fs.readFileSync(`${folder}/${name}`, 'utf8'), 'earlier');
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} leaves earlier files as they were, and no other`, () =>
    assert_outputs_survive(async (folder, outputs) => {
      const child =
        spawn(program, [...endless, ...outputs], {timeout: 30000, killSignal: 'SIGKILL'});
      const ended = once(child, 'exit');
      // That the lines reach the disk during the run shows that they do not pile up in memory.
      const is_streaming = () =>
        fs.readdirSync(folder).some((name) => fs.statSync(`${folder}/${name}`).size > 10000);
      while (!is_streaming() && child.exitCode === null && !child.killed) await setTimeout(5);
      child.kill(signal);
      assert.deepEqual(await ended, [null, signal]);
    }));
}

test('so does a full disk', () => assert_outputs_survive((_, outputs) =>
  assert_error(shell(`ulimit -f 4; graze ${[...endless, ...outputs].join(' ')}`),
    /cannot write .*steps.jsonl: File too large/)));

test('so does a failed step, which names the body', () => assert_outputs_survive((_, outputs) => {
  const bodies = [ball_at([0, 0, 0], {name: 'rocket', velocity: [9e59, 0, 0]})];
  assert_error(graze('simulate', write_scene({time_step: 1, bodies}), ...outputs),
    /scene.json: at \d s: .*rocket/);
}));

test('a pipe gets the lines as they come, and may end the run', () => {
  const {stdout, stderr} = shell(`graze ${endless.join(' ')} --trajectory /dev/stdout | head -n 1`);
  assert.equal(JSON.parse(stdout).time, 1 / 120);
  assert.match(stderr, /Broken pipe/);
});

test('a terminal shows the progress', () => {
  const {stdout} =
    shell(`script -qec "timeout --foreground 2 '$0' ${endless.join(' ')}" /dev/null < /dev/null`);
  assert.match(stdout, /\rStepping: [\d,]+ of 120,000,000,000 \(0%\)/);
});

test('the replay of a long run stays small, and keeps its last step', () => {
  const bodies = Array.from({length: 300}, (_, i) => ball_at([2 * i, 0, 0], {motion: 'kinematic'}));
  const {steps} = graze_json('simulate', write_scene({bodies}), '--seconds', '30.01',
    '--html', 'long.html');
  const page = fs.readFileSync('long.html', 'utf8');
  const {frames, meshes, stride} = JSON.parse(page.match(/id="data">(.*)<\/script>/)[1]);
  assert.ok(page.length < 9e6 && stride > 1, `${page.length} bytes`);
  assert.equal(meshes.length, 1);
  assert.deepEqual(frames.map(([step]) => step),
    Array.from({length: Math.ceil(steps / stride) + 1}, (_, i) => Math.min(i * stride, steps)));
});

test('the trajectory says when a body enters and leaves a sensor', () => {
  const gate = {shape: {type: 'box', size: [1, 4, 4]}, motion: 'static', sensor: true};
  const ball = {
    shape: {type: 'sphere', radius: 0.25}, pose: {position: [-1.8, 0, 0]}, velocity: [1, 0, 0],
  };
  const steps = trajectory_of({gravity: [0, 0, 0], time_step: 0.1, bodies: [ball, gate]}, 3)
    .filter(({sensed}) => sensed);
  assert.deepEqual(steps.map(({sensed}) => sensed),
    [[{sensor: 1, body: 0, inside: true}], [{sensor: 1, body: 0, inside: false}]]);
  assert_near(steps.map(({time}) => time), [1.1, 2.6], 1e-9);
});
