// The page of `graze clash`.

import {ball_around, Camera} from './camera.js';
import {mesh_item, page_data, points_matrix} from './data.js';
import {by_id, element} from './dom.js';
import {add, identity, scale_and_move, scaled} from './matrix.js';
import {add_view_controls, swatch, Viewer} from './viewer.js';

const clear_color = [196, 194, 186];
const clashing_color = [232, 54, 66];
const pair_colors = [[132, 168, 214], [255, 178, 20]];
const point_color = [140, 20, 190];
const faint_opacity = 0.25;

const data = page_data();
const meshes = data.meshes.map((mesh) => mesh_item({...mesh, pose: identity}));
const parts = data.parts.map(({name, mesh, pose}) =>
  ({name, item: {...meshes[mesh], matrix: points_matrix(data.meshes[mesh].vertices, pose)}}));
const clashes = data.pairs.filter(({verdict}) => verdict !== 'touching');
const clashing = new Set(clashes.flatMap(({a, b}) => [a, b]));

/** Dots at the pairs' points, ringed in white, which show through the parts. */
function dot_items(pairs, {center, radius}, width) {
  const relative = ({point}) => scaled(add(point, scaled(center, -1)), 1 / (radius || 1));
  const values = new Float32Array(pairs.map(relative).flatMap((dot) => [...dot, ...dot]));
  const dots =
    {kind: 'segments', values, matrix: scale_and_move(radius || 1, center), hidden_opacity: 1};
  return [{...dots, color: [255, 255, 255], width: width + 3},
    {...dots, color: point_color, width}];
}

/** What to show: the balls to fit, the legend, and the items for a given opacity. */
function assembly_scene(ball) {
  const dots = clashes.length > 0 ? dot_items(clashes, ball, 6) : [];
  const style = (i, opacity) => clashing.has(i) ? {color: clashing_color} :
    {color: clear_color, opacity: clashes.length > 0 ? opacity : 1};
  return {
    ball,
    legend: [swatch(clashing_color), 'in a clash ', swatch(clear_color), 'clear'],
    items: (opacity) => [...parts.map(({item}, i) => ({...item, ...style(i, opacity)})), ...dots],
  };
}

function pair_scene(pair) {
  const items = [parts[pair.a].item, parts[pair.b].item];
  const radii = items.map((item) => ball_around(item).radius);
  const larger = radii[0] > radii[1] ? 0 : 1;
  const both = ball_around(...items);
  // A screw would be lost in a view of its whole housing.
  const around_point = {center: pair.point, radius: 3 * radii[1 - larger] || both.radius};
  const close_up = {center: pair.point, radius: around_point.radius / 20};
  const dots = dot_items([pair], close_up, 10);
  return {
    ball: both.radius <= around_point.radius ? both : around_point,
    close_up,
    legend: [swatch(point_color), `at ${pair.place}`],
    items: (opacity) => [...dots, ...items.map((item, side) =>
      ({...item, color: pair_colors[side], opacity: side === larger ? opacity : 1}))],
  };
}

document.title = `${data.summary} - graze clash`;
for (const id of ['summary', 'settings', 'surfaces']) by_id(id).textContent = data[id];

const whole = ball_around(...parts.map(({item}) => item));
const overview = assembly_scene(whole);
const view_camera = new Camera(whole);
const viewer = new Viewer(by_id('view'), view_camera, whole);
const [shown_ball, point_ball] = [{}, {}];
add_view_controls(view_camera, [['parts', shown_ball], ['point', point_ball]]);
let shown = overview;

function draw_shown() {
  viewer.show(shown.items(by_id('see-through').checked ? faint_opacity : 1));
}

function select(row, scene) {
  by_id('pairs').querySelector('[aria-current]')?.removeAttribute('aria-current');
  row.setAttribute('aria-current', 'true');
  shown = scene;
  Object.assign(shown_ball, scene.ball);
  Object.assign(point_ball, scene.close_up);
  by_id('fits').lastChild.hidden = !scene.close_up;
  by_id('legend').replaceChildren(...scene.legend);
  view_camera.fit(scene.ball);
  draw_shown();
}

function add_row(make_scene, ...children) {
  const row = element('button', {}, ...children);
  row.addEventListener('click', () => select(row, make_scene()));
  by_id('pairs').append(row);
  return row;
}

const first_row = add_row(() => overview, element('strong', {}, 'The whole assembly'));
for (const pair of data.pairs) {
  const names = [pair.a, pair.b].map((part, side) => element('span', {class: 'name'},
    swatch(pair_colors[side]), element('bdi', {}, parts[part].name)));
  add_row(() => pair_scene(pair), element('strong', {class: pair.verdict}, pair.verdict),
    element('span', {class: 'note'}, pair.distance), ...names);
}

by_id('pairs').addEventListener('keydown', (event) => {
  const next = {ArrowUp: event.target.previousSibling, ArrowDown: event.target.nextSibling};
  if (!next[event.key]) return;
  event.preventDefault();
  next[event.key].focus();
  next[event.key].click();
});
by_id('see-through').addEventListener('input', draw_shown);
select(first_row, overview);
