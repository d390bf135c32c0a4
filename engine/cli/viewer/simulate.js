// The page of `graze simulate`. replay.hpp describes the frames.

import {ball_around, ball_around_balls, Camera} from './camera.js';
import {mesh_item, page_data, points_matrix, unpack} from './data.js';
import {by_id} from './dom.js';
import {add, distance_between, identity, pose_matrix, scale_and_move} from './matrix.js';
import {scaled, transform_point} from './matrix.js';
import {Player} from './player.js';
import {JointDisplay} from './simulate_joints.js';
import {add_view_controls, Viewer} from './viewer.js';

const static_color = [196, 194, 186];
const kinematic_color = [255, 178, 20];
const dynamic_colors = [[132, 168, 214], [62, 122, 196], [84, 184, 190]];
const contact_color = [232, 54, 66];
const faint_opacity = 0.22;

const data = page_data();
const meshes = data.meshes.map((mesh) => mesh_item({...mesh, pose: identity}));
const mesh_balls = meshes.map((mesh) => ball_around(mesh));
const frames = data.frames.map(([step, shifts, turns, contacts, center, reach, joints]) =>
  ({step, time: step * data.time_step, shifts, turns, contacts, center, reach, joints}));
const fixed = data.bodies.filter((body) => body.is_static);
const moving = data.bodies.filter((body) => !body.is_static);

/** The bodies that move, with their poses in a frame. */
function moving_at(frame) {
  const [shifts, turns] = [unpack(Float32Array, frame.shifts), unpack(Int16Array, frame.turns)];
  return moving.map((body, i) => {
    const shift = scaled([...shifts.subarray(3 * i, 3 * i + 3)], data.unit);
    const position = add(body.pose.slice(12, 15), shift);
    return {...body, pose: pose_matrix(turns.subarray(4 * i, 4 * i + 4), position)};
  });
}

/** All bodies in the scene's order, given those that move. */
function with_fixed(moved) {
  let next = 0;
  return data.bodies.map((body) => body.is_static ? body : moved[next++]);
}

const body_item = ({mesh, pose}, style) =>
  ({...meshes[mesh], matrix: points_matrix(data.meshes[mesh].vertices, pose), ...style});

function contacts_item({contacts, center, reach}) {
  const points = unpack(Int16Array, contacts);
  const values = new Float32Array(2 * points.length)
    .map((_, i) => points[3 * Math.floor(i / 6) + i % 3] / 32767);
  return {kind: 'segments', values, matrix: scale_and_move(reach, center), color: contact_color,
    hidden_opacity: 0.7, width: 5};
}

const body_ball = ({mesh, pose}) =>
  ({center: transform_point(pose, ...mesh_balls[mesh].center), radius: mesh_balls[mesh].radius});

/** Where the action is: it leaves out bodies that fly far away, and a vast floor. */
function action_ball(start_balls, later_balls, fixed_balls) {
  if (start_balls.length === 0) return ball_around_balls(fixed_balls);
  const with_nearby = (balls, others, factor) => {
    const {center, radius} = ball_around_balls(balls);
    return balls.concat(others.filter(
      (other) => distance_between(other.center, center) + other.radius < factor * radius));
  };
  // One body is worth following further than a crowd, whose members would shrink to dots.
  const reach = 20 / Math.sqrt(Math.min(start_balls.length, 36));
  return ball_around_balls(
    with_nearby(with_nearby(start_balls, later_balls, reach), fixed_balls, 2));
}

/** The name of the axis that points most nearly against gravity, and z if there is none. */
function axis_against(gravity) {
  const sizes = gravity.map(Math.abs);
  const axis = sizes.lastIndexOf(Math.max(...sizes));
  return (gravity[axis] > 0 ? '-' : '') + 'xyz'[axis];
}

document.title = `${data.name} - graze simulate`;
by_id('name').textContent = data.name;
by_id('census').textContent = data.census +
  (data.stride > 1 ? `. One step in ${data.stride.toLocaleString('en-US')} is shown.` : '');

const sampled_balls = frames.filter((_, i) => i % Math.ceil(frames.length / 64) === 0)
  .flatMap((frame) => moving_at(frame).map(body_ball));
const fixed_balls = fixed.map(body_ball);
const joint_display = new JointDisplay(data, frames, body_ball);
const anchor_balls = joint_display.anchor_balls(data.bodies);
const whole = ball_around_balls([...data.bodies.map(body_ball), ...sampled_balls, ...anchor_balls]);
const action =
  action_ball(moving.map(body_ball), [...sampled_balls, ...anchor_balls], fixed_balls);
let moving_now;
// From higher up than usual, to see into what holds the bodies.
const view_camera = new Camera(action, axis_against(data.gravity), 0.8);
const viewer = new Viewer(by_id('view'), view_camera, whole);
add_view_controls(view_camera, [['action', () => action],
  ...(moving.length > 0 ? [['movers', () => moving_now]] : []), ['all', () => whole]]);
by_id('hint').append(' Space plays and pauses.');

function show_frame(index) {
  const bodies = moving_at(frames[index]);
  const opacity = by_id('see-through').checked ? faint_opacity : 1;
  const color_of = ({is_dynamic}, i) =>
    is_dynamic ? dynamic_colors[i % dynamic_colors.length] : kinematic_color;
  const dots = by_id('contacts').checked ? [contacts_item(frames[index])] : [];
  moving_now = ball_around_balls(bodies.map(body_ball));
  by_id('contact-count').textContent =
    dots.map(({values}) => `: ${values.length / 6}`).join('');
  const item = (body, color, usual_opacity) =>
    body_item(body, {color, opacity: body.is_sensor ? faint_opacity : usual_opacity});
  viewer.show([...fixed.map((body) => item(body, static_color, opacity)),
    ...bodies.map((body, i) => item(body, color_of(body, i), 1)), ...dots,
    ...joint_display.show(index, with_fixed(bodies))]);
}

const player = new Player(frames.map(({time}) => time), show_frame);
for (const id of ['see-through', 'contacts', 'joints', 'plotted']) {
  by_id(id).addEventListener('input', () => show_frame(player.frame));
}
if (!matchMedia('(prefers-reduced-motion: reduce)').matches) player.play();
