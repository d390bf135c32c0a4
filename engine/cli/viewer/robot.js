// The page of `graze robot check` and `graze robot path`. robot_page.cpp writes the frames.

import {ball_around, ball_around_balls, Camera} from './camera.js';
import {mesh_item, page_data, points_matrix, unpack} from './data.js';
import {by_id, element} from './dom.js';
import {identity, pose_matrix, product, scale_and_move, scaled} from './matrix.js';
import {transform_point} from './matrix.js';
import {Player} from './player.js';
import {add_view_controls, pair_styles, Viewer} from './viewer.js';

const link_colors = [[132, 168, 214], [62, 122, 196]];
const body_colors = [[196, 194, 186], [160, 158, 152]];
const point_color = [140, 20, 190];

const data = page_data();
const meshes = data.meshes.map((mesh) => mesh_item({...mesh, pose: identity}));
const mesh_balls = meshes.map((mesh) => ball_around(mesh));
const is_link = ({owner}) => owner < data.link_count;

/** All the shapes, with their poses in the world. */
function shapes_at(frame) {
  const numbers = unpack(Float32Array, frame.poses);
  return data.shapes.map((shape) => {
    if (!is_link(shape)) return shape;
    const own = [...numbers.subarray(7 * shape.owner, 7 * shape.owner + 7)];
    return {...shape, pose: product(pose_matrix(own, scaled(own.slice(4), data.unit)), shape.pose)};
  });
}

const shape_ball = ({mesh, pose}) =>
  ({center: transform_point(pose, ...mesh_balls[mesh].center), radius: mesh_balls[mesh].radius});

const point_item = (point) => ({kind: 'segments', values: new Float32Array(6), width: 12,
  matrix: scale_and_move(1, point), color: point_color, opacity: 0.99, hidden_opacity: 0.8});

document.title = `${data.name} - graze robot`;
by_id('verdict').textContent = data.verdict;
by_id('name').textContent = `${data.robot}, ${data.name}`;

const sampled = data.frames.filter((_, i) => i % Math.ceil(data.frames.length / 64) === 0)
  .flatMap(shapes_at);
const whole = ball_around_balls(sampled.map(shape_ball));
const motion = ball_around_balls(sampled.filter(is_link).map(shape_ball));
const view_camera = new Camera(motion, 'z');
const viewer = new Viewer(by_id('view'), view_camera, whole);
add_view_controls(view_camera, [['robot', () => motion], ['all', () => whole]]);
by_id('hint').append(' Space plays and pauses.');

const buttons = new Map();
data.frames.forEach(({is_listed, place, meetings}, i) => {
  if (!is_listed) return;
  buttons.set(i, element('button', {class: 'pair'}, element('span', {class: 'note'}, place),
    element('bdi', {class: 'name'}, meetings)));
});
by_id('pairs').append(...buttons.values());
by_id('blocked').hidden = buttons.size === 0;

function show_frame(index) {
  const frame = data.frames[index];
  const is_faint = by_id('see-through').checked;
  viewer.show([...shapes_at(frame).map((shape) => {
    const side = [0, 1].find((i) => frame.pairs.some((pair) => pair[i] === shape.owner));
    const usual = (is_link(shape) ? link_colors : body_colors)[shape.owner % 2];
    return {...meshes[shape.mesh], color: pair_styles[side]?.marked_color ?? usual,
      matrix: points_matrix(data.meshes[shape.mesh].vertices, shape.pose),
      opacity: is_faint && !is_link(shape) ? 0.3 : 1};
  }), ...frame.points.map(point_item)]);
  by_id('legend').replaceChildren(element('span', {}, frame.place),
    element('bdi', frame.meetings ? {class: 'penetrating'} : {}, frame.meetings || 'free'));
  buttons.forEach((button, i) => button.toggleAttribute('aria-current', i === index));
}

const player = new Player(data.frames.map(({time}) => time), show_frame);
by_id('see-through').addEventListener('input', () => show_frame(player.frame));
buttons.forEach((button, i) => button.addEventListener('click', () => {
  player.pause();
  player.seek(i);
}));
if (buttons.size > 0) player.seek(buttons.keys().next().value);
else if (data.is_path && !matchMedia('(prefers-reduced-motion: reduce)').matches) player.play();
