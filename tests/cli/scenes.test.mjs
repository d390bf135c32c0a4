// The bundled scenes hold what data/scenes/README.md says, judged from their trajectories alone.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {assert_near} from '../support/program.mjs';
import {json_lines, run_queries} from '../support/queries.mjs';
import {bundled_scene, trajectory_of} from '../support/scenes.mjs';

const steps_a_second = 120;
const ring_radius = 0.5;

const minus = (u, v) => u.map((x, i) => x - v[i]);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const gap = (a, b) => Math.hypot(...minus(a.position, b.position));
const greatest = (values) => values.reduce((a, b) => Math.max(a, b));
const pairs_of = (items) => items.flatMap((_, j) => items.slice(0, j).map((__, i) => [i, j]));
const every = (stride, steps) => steps.filter((_, i) => (i + 1) % stride === 0);

function turned([w, ...axis], v) {
  const once = cross(axis, v);
  return cross(axis, once).map((twice, i) => v[i] + 2 * (w * once[i] + twice));
}
const to_world = ({position, quaternion}, v) =>
  turned(quaternion, v).map((x, i) => x + position[i]);
const to_local = ({position, quaternion: [w, ...axis]}, v) =>
  turned([-w, ...axis], minus(v, position));

/** The linking number: the signed crossings of one ring's middle line through the other's disc. */
function linking_number(a, b, radius = ring_radius) {
  const line = Array.from({length: 64}, (_, i) => i * Math.PI / 32)
    .map((t) => to_local(a, to_world(b, [radius * Math.cos(t), radius * Math.sin(t), 0])));
  return line.reduce((sum, from, i) => {
    const to = line[(i + 1) % line.length];
    return Math.hypot(from[0], from[1]) < radius ? sum + (to[2] > 0) - (from[2] > 0) : sum;
  }, 0);
}

/** A shape with no names in it, as a query needs. */
function spelled_out(shape, scene) {
  const whole = typeof shape === 'string' ? scene.shapes[shape] : shape;
  const parts = whole.parts?.map((part) => ({...part, shape: spelled_out(part.shape, scene)}));
  return {...whole, parts};
}

/** Bodies that move are left out of each other's queries if their origins are beyond `reach`. */
function assert_shallow(scene, steps, {reach = Infinity, limit = 0.01} = {}) {
  const is_static = (i) => scene.bodies[i].motion === 'static';
  const queries = steps.flatMap(({time, poses}) => pairs_of(poses)
    .filter(([i, j]) => is_static(i) ? !is_static(j) : gap(poses[i], poses[j]) < reach)
    .map((pair) => {
      const [a, b] =
        pair.map((i) => ({shape: spelled_out(scene.bodies[i].shape, scene), pose: poses[i]}));
      return {id: `bodies ${pair} at ${time} s`, query: 'signed_distance', a, b};
    }));
  const {status, answers} = run_queries(json_lines(queries));
  assert.deepEqual([status, answers.length], [0, queries.length]);
  const worst = answers.reduce((a, b) => a.distance < b.distance ? a : b);
  assert.ok(worst.distance >= -limit, `${worst.id} overlap by ${-worst.distance}`);
}

function assert_still_after(seconds, steps) {
  const late = steps.slice(seconds * steps_a_second - 1);
  const speed = steps_a_second * greatest(late.slice(1).flatMap(({poses}, step) =>
    poses.map((pose, i) => gap(pose, late[step].poses[i]))));
  assert.ok(speed <= 0.02, `a body still moves at ${speed}`);
}

/** How far a body has turned about z at each step, counting whole turns. */
function angles_of(body, steps) {
  let angle = 0;
  return steps.map(({poses}) => {
    const [x, y] = turned(poses[body].quaternion, [1, 0, 0]);
    const change = Math.atan2(y, x) - angle;
    return angle += Math.atan2(Math.sin(change), Math.cos(change));
  });
}

for (const [name, scale] of [['chain', 1], ['swing', 1], ['swing', 0.1]]) {
  test(`${name} at scale ${scale} keeps every link`, () => {
    const scene = bundled_scene(name);
    scene.shapes.torus.scale = scale;
    for (const {pose} of scene.bodies) pose.position = pose.position.map((x) => scale * x);
    const steps = trajectory_of(scene, 10);
    for (const {time, poses} of every(4, steps)) {
      const links = poses.slice(1).map((pose, i) =>
        Math.abs(linking_number(poses[i], pose, scale * ring_radius)));
      assert.deepEqual(links, Array(10).fill(1), `at ${time} s`);
    }
    assert_shallow(scene, every(6, steps), {reach: 1.2 * scale, limit: 0.01 * scale});
    assert.ok(steps.some(({poses}) => poses[10].position[2] < -7.5 * scale), 'it hangs down');
  });
}

test('bowl settles, with no ring through another or through the bowl', () => {
  const scene = bundled_scene('bowl');
  const steps = trajectory_of(scene, 10);
  for (const {time, poses: [bowl, ...rings]} of every(30, steps)) {
    assert.ok(rings.every((ring) => ring.position[2] > 0 || gap(ring, bowl) < 5), `at ${time} s`);
    const is_linked = ([i, j]) =>
      gap(rings[i], rings[j]) < 1 && linking_number(rings[i], rings[j]) !== 0;
    assert.deepEqual(pairs_of(rings).filter(is_linked), [], `at ${time} s`);
  }
  assert_shallow(scene, [...every(12, steps.slice(0, 240)), ...every(120, steps.slice(240))],
    {reach: 1.2});
  assert_still_after(9, steps);
});

test('bin comes to rest, with every part inside and none in another', () => {
  const scene = bundled_scene('bin');
  const steps = trajectory_of(scene, 10);
  for (const {position: [x, y, z]} of steps.at(-1).poses.slice(5))
    assert.ok(Math.abs(x) < 0.2 && Math.abs(y) < 0.15 && z > 0, `a part lies at ${[x, y, z]}`);
  assert_shallow(scene, every(12, steps.slice(0, 96)), {reach: 0.13, limit: 0.0005});
  assert.deepEqual(steps.at(-1).poses, steps.at(-2).poses, 'every part sleeps');
});

test('stack stands still', () => {
  const scene = bundled_scene('stack');
  const steps = trajectory_of(scene, 10);
  steps.at(-1).poses.slice(1).forEach(({position}, i) =>
    assert_near(position, [0, 0, i + 0.5], 0.05));
  assert_shallow(scene, every(6, steps), {reach: 1.5});
  assert_still_after(9, steps);
});

test('shots never sink halfway into the sheet', () => {
  const scene = bundled_scene('shots');
  const steps = trajectory_of(scene, 3);
  const vertices = fs.readFileSync(scene.shapes.torus.file, 'utf8').match(/^v .*/gm)
    .map((line) => line.split(' ').slice(1).map(Number));
  const depth = greatest(steps.flatMap(({poses}) => poses.slice(1).map((pose) =>
    greatest(vertices.map((vertex) => -to_world(pose, vertex)[2])))));
  assert_near(depth, 0, 0.005);
  assert_shallow(scene, every(3, steps), {reach: 1.2});
});

test('gears turn in the ratio of their teeth, to within the backlash', () => {
  const scene = bundled_scene('gears');
  const steps = trajectory_of(scene, 10);
  const [driver, driven] = [3, 4].map((body) => angles_of(body, steps));
  assert_near(driver.at(-1), 10, 1e-6);
  steps.forEach(({poses}, step) => {
    assert_near(driven[step], -18 / 31 * driver[step], 0.01);
    assert_near(poses[4].position, [2.45, 0, 0.2], 0.01);
  });
  assert_shallow(scene, every(30, steps));
});

test('nut falls one pitch with each turn', () => {
  const scene = bundled_scene('nut');
  const steps = trajectory_of(scene, 10);
  const turns = angles_of(1, steps).map((angle) => angle / (2 * Math.PI));
  assert.ok(turns.at(-1) < -3, `${turns.at(-1)} turns`);
  steps.forEach(({poses}, step) =>
    assert_near(poses[1].position, [0, 0, 1.75 + 0.25 * turns[step]], 0.03));
  assert_shallow(scene, every(30, steps));
});

test('nut stays where it is if friction exceeds the slope of its thread', () => {
  const scene = bundled_scene('nut');
  for (const body of scene.bodies) body.friction = 0.15;
  assert_near(angles_of(1, trajectory_of(scene, 2)).at(-1), 0, 0.05);
});

const at_time = (seconds, steps) => steps[Math.round(seconds * steps_a_second) - 1];
const body_named = (name, scene) => scene.bodies.findIndex((body) => body.name === name);
const tilt_of = ({quaternion}) => Math.acos(Math.min(turned(quaternion, [0, 0, 1])[2], 1));

/** The scene and its steps, with only the bodies of these names. */
function only(names, scene, steps) {
  const pick = (items) => names.map((name) => items[body_named(name, scene)]);
  return [{...scene, bodies: pick(scene.bodies)},
    steps.map(({time, poses}) => ({time, poses: pick(poses)}))];
}

test('gripper carries the cup without slip, and leaves it standing on the plinth', () => {
  const scene = bundled_scene('gripper');
  const steps = trajectory_of(scene, 6);
  const [cup, hand] = ['cup', 'hand'].map((name) => body_named(name, scene));
  for (const {poses} of steps.filter(({time}) => time > 1.4 && time < 3.9)) {
    assert_near(to_local(poses[hand], poses[cup].position), [0, 0, -0.1], 0.001);
  }
  assert_near(at_time(2.8, steps).poses[cup].position, [0.15, 0, 0.12], 0.002);
  const {poses} = steps.at(-1);
  assert_near(poses[cup].position, [0.3, 0, 0.05], 0.001);
  assert_near(poses[hand].position, [0.3, 0, 0.22], 0.001);
  assert_near(tilt_of(poses[cup]), 0, 0.005);
  assert_shallow(...only(['table', 'plinth', 'cup', 'left finger', 'right finger'], scene,
    every(12, steps)), {limit: 0.0005});
});

test('gripper cannot lift the cup with slippery fingers', () => {
  const scene = bundled_scene('gripper');
  scene.pairs = ['left finger', 'right finger']
    .map((finger) => ({a: finger, b: 'cup', material: {friction: 0.02}}));
  const {poses} = trajectory_of(scene, 2.2).at(-1);
  assert_near(poses[body_named('cup', scene)].position, [0, 0, 0], 0.001);
});

test('geneva indexes a quarter turn with each turn of its crank, and rests between', () => {
  const scene = bundled_scene('geneva');
  const steps = trajectory_of(scene, 8.25);
  for (const {joints: [crank, wheel]} of steps) {
    // The pin starts opposite the wheel. While it is in a slot, that slot points at it.
    const turns = Math.floor(crank / (2 * Math.PI));
    const pin = Math.min(Math.max(crank - (2 * turns + 1) * Math.PI, -Math.PI / 4), Math.PI / 4);
    const slot = Math.atan2(Math.sin(pin), Math.SQRT2 - Math.cos(pin));
    assert_near(-wheel, turns * Math.PI / 2 + Math.PI / 4 + slot, 0.02);
  }
  assert_near(steps.at(-1).joints, [8 * Math.PI, -2 * Math.PI], 0.05);
  assert_shallow(scene, every(10, steps), {limit: 0.0002});
});

test('cart crosses the hills on its wheels, and stops beyond them', () => {
  const scene = bundled_scene('cart');
  const steps = trajectory_of(scene, 10);
  const chassis = steps.map(({poses}) => poses[body_named('chassis', scene)]);
  assert.ok(greatest(chassis.map(({position}) => position[2])) > 0.45, 'it climbs');
  assert.ok(greatest(chassis.map(tilt_of)) < 0.4, 'it stays upright');
  assert_near(chassis.at(-1).position[2], 0.24, 0.02);
  assert_near(gap(chassis.at(-1), chassis.at(-30)), 0, 0.005);

  const way = chassis.slice(1).reduce((sum, pose, i) => sum + gap(pose, chassis[i]), 0);
  const axles = steps.at(-1).joints.filter((_, i) => scene.joints[i].type === 'hinge');
  assert.ok(chassis.at(-1).position[0] > 4, `it ends at ${chassis.at(-1).position}`);
  assert_near(axles.map((angle) => 0.16 * angle / way), [1, 1, 1, 1], 0.05);
  const solid = scene.bodies.filter(({shape}) => shape).map(({name}) => name);
  assert_shallow(...only(solid, scene, every(30, steps)), {limit: 0.003});
});
