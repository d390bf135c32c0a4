// The page of `graze collide`.

import {ball_around, Camera, usual_up} from './camera.js';
import {mesh_item, page_data, points_item, unpack} from './data.js';
import {by_id, element} from './dom.js';
import {add_part_toggle, add_view_controls, pair_styles, swatch, Viewer} from './viewer.js';

const curve_color = [140, 20, 190];

/** A part as items (whole, and split into plain and marked triangles), and its checkbox. */
function marked_part(part, {label, color, marked_color}) {
  const mesh = mesh_item(part);
  const is_marked = part.is_marked ?
    unpack(Uint8Array, part.is_marked) : new Uint8Array(part.triangle_count);
  const [plain, marked] = [0, 1].map(
    (mark) => mesh.triangles.filter((_, corner) => is_marked[Math.floor(corner / 3)] === mark));
  const count = element('span', {class: 'note'},
    ', ', swatch(marked_color), `${(marked.length / 3).toLocaleString('en-US')} meeting`);
  return {
    mesh,
    plain: {...mesh, triangles: plain, color},
    marked: {...mesh, triangles: marked, color: marked_color},
    checkbox: add_part_toggle(label, part, color, marked.length > 0 ? count : ''),
  };
}

/** A ball around where the surfaces meet, wide enough to show what lies near a mere touch. */
function meeting_ball({center, radius}, part_balls) {
  const smaller_radius = Math.min(...part_balls.map((ball) => ball.radius));
  return {center, radius: Math.max(1.3 * radius, smaller_radius / 20)};
}

const data = page_data();
document.title = `${data.parts.map((part) => part.name).join(' and ')} - graze collide`;
by_id('verdict').textContent = data.verdict;
by_id('region').textContent = data.whereabouts;

const parts = data.parts.map((part, i) => marked_part(part, pair_styles[i]));
const balls = parts.map(({mesh}) => ball_around(mesh));
const whole = ball_around(...parts.map(({mesh}) => mesh));
const targets = [['both', () => whole], ['A', () => balls[0]], ['B', () => balls[1]]];
const curves = [];
if (data.curve) {
  by_id('region').prepend(swatch(curve_color));
  targets.push(['where they meet', () => meeting_ball(data.curve, balls)]);
  curves.push({...points_item('segments', data.curve), color: curve_color, hidden_opacity: 0.25});
}

const view_camera = new Camera(whole, usual_up(data.parts.map(({name}) => name)));
const viewer = new Viewer(by_id('view'), view_camera, whole);
add_view_controls(view_camera, targets);

function show_parts() {
  const opacity = by_id('see-through').checked ? 0.22 : 1;
  const shown = parts.filter(({checkbox}) => checkbox.checked);
  viewer.show([...shown.flatMap(({plain, marked}) => [{...plain, opacity}, marked]), ...curves]);
}
document.addEventListener('input', show_parts);
show_parts();
