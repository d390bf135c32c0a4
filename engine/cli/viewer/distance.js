// The page of `graze distance`.

import {ball_around, Camera, usual_up} from './camera.js';
import {mesh_item, page_data} from './data.js';
import {by_id, element, format_length} from './dom.js';
import {add, product, scale_and_move, scaled} from './matrix.js';
import {add_part_toggle, add_view_controls, pair_styles, swatch, Viewer} from './viewer.js';

const line_color = [140, 20, 190];

const data = page_data();
const {distance, point_a, point_b, normal} = data.gap;
const is_overlap = distance < 0;
document.title = `${data.parts.map((part) => part.name).join(' and ')} - graze distance`;
by_id('explanation').append(swatch(line_color), data.explanation);
by_id('escape').hidden = !is_overlap;
// An escape runs inside the meshes.
by_id('see-through').checked = is_overlap;

/** A mark from `point` over `length` along the normal, which shows through the meshes. */
const witness_mark = (point, length, color, width) => ({
  kind: 'segments', values: new Float32Array([0, 0, 0, ...scaled(normal, length ? 1 : 0)]),
  matrix: scale_and_move(length || 1, point), color, width, hidden_opacity: 0.8,
  // What is not quite opaque is drawn in order, so see-through meshes do not fade it.
  opacity: 0.99,
});
const shifted = (item, move) => ({...item, matrix: product(scale_and_move(1, move), item.matrix)});

const parts = data.parts.map((part, i) => {
  const {label, color, marked_color} = pair_styles[i];
  const note = element('span', {class: 'note'}, ', ', swatch(marked_color), 'its point');
  return {
    mesh: {...mesh_item(part), color},
    dot: witness_mark([point_a, point_b][i], 0, marked_color, [15, 10][i]),
    checkbox: add_part_toggle(label, part, color, note),
  };
});
const escape_move = scaled(normal, is_overlap ? -distance : 0);

const meshes = parts.map(({mesh}) => mesh);
const balls = meshes.map((mesh) => ball_around(mesh));
const whole = ball_around(...meshes, shifted(meshes[1], escape_move));
const least_radius = Math.min(...balls.map(({radius}) => radius)) / 20;

/** The share of its way out that B has gone, and the signed distance between the points then. */
const moved_share = () => is_overlap ? by_id('moved').valueAsNumber : 0;
const distance_now = () => distance * (1 - moved_share());
const move_now = () => scaled(escape_move, moved_share());

const view_camera = new Camera(whole, usual_up(data.parts.map(({name}) => name)));
const viewer = new Viewer(by_id('view'), view_camera, whole);
add_view_controls(view_camera, [
  ['both', () => whole],
  ['A', () => balls[0]],
  ['B', () => ({...balls[1], center: add(balls[1].center, move_now())})],
  ['the points', () => ({center: add(point_a, scaled(normal, distance_now() / 2)),
    radius: Math.max(2 * Math.abs(distance_now()), least_radius)})],
]);

function verdict_now() {
  if (moved_share() === 0) return data.verdict;
  const moved = `B has moved by ${format_length(-distance * moved_share(), 6)}`;
  return moved_share() === 1 ? `${moved} and is free: they only touch.` :
    `${moved}, and has ${format_length(-distance_now(), 6)} to go.`;
}

function show_parts() {
  const opacity = by_id('see-through').checked ? 0.3 : 1;
  const moves = [[0, 0, 0], move_now()];
  const shown = parts.flatMap(({mesh, checkbox}, i) =>
    checkbox.checked ? [shifted({...mesh, opacity}, moves[i])] : []);
  const line = witness_mark(point_a, distance_now(), line_color, 4);
  viewer.show([...shown, line, ...parts.map(({dot}, i) => shifted(dot, moves[i]))]);
  by_id('verdict').textContent = verdict_now();
}
document.addEventListener('input', show_parts);
show_parts();
