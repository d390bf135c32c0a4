// The page of `graze clash`.

import {ball_around, Camera, usual_up} from './camera.js';
import {PairList} from './clash_list.js';
import {assembly_parts, assembly_scene, overlap_color, pair_scene} from './clash_scenes.js';
import {page_data} from './data.js';
import {by_id, format_count} from './dom.js';
import {add_view_controls, Viewer} from './viewer.js';

/** A few open parts are named at once, and more only on request. */
function show_open_parts(names) {
  const note = by_id('surfaces');
  note.hidden = names.length === 0;
  note.open = names.length <= 3;
  note.querySelector('summary').textContent = format_count(names.length,
    'part is open, and checked as a surface', 'parts are open, and checked as surfaces');
  note.querySelector('p').textContent = names.join(', ');
}

/** The section that the controls ask for, or null. Its slider spans the scene's first view. */
function chosen_section({origin, ball}) {
  const is_off = by_id('section').value === '';
  by_id('offset').disabled = is_off;
  by_id('plane').textContent = '';
  if (is_off) return null;
  const axis = Number(by_id('section').value);
  const reach = Math.abs(origin[axis] - ball.center[axis]) + ball.radius;
  const point = origin.map((x, i) => i === axis ? x + reach * by_id('offset').valueAsNumber : x);
  const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(reach)), 0), 100);
  by_id('plane').textContent = `${'xyz'[axis]} = ${Number(point[axis].toFixed(decimals))}`;
  return {axis, point, overlap_color};
}

const data = page_data();
document.title = `${data.summary} - graze clash`;
for (const id of ['summary', 'settings']) by_id(id).textContent = data[id];
show_open_parts(data.parts.filter(({is_open}) => is_open).map(({name}) => name));

const parts = assembly_parts(data);
const whole = ball_around(...parts.map(({item}) => item));
const view_camera = new Camera(whole, usual_up(data.parts.map(({file}) => file)));
const viewer = new Viewer(by_id('view'), view_camera, whole);
const list = new PairList(data.pairs, parts);
let shown;
const [, fit_point] =
  add_view_controls(view_camera, [['parts', () => shown.ball], ['point', () => shown.close_up]]);
by_id('hint').append(' In the list, \u2191 and \u2193 choose a pair.');

function draw_shown() {
  const section = chosen_section(shown);
  viewer.show(shown.items({section, see_through: by_id('see-through').checked,
    surroundings: by_id('surroundings').checked}), section);
}

function show_chosen() {
  shown = list.chosen ? pair_scene(parts, list.chosen) : assembly_scene(parts, list.matches, whole);
  fit_point.disabled = !shown.close_up;
  by_id('legend').replaceChildren(...shown.legend);
  draw_shown();
}

list.addEventListener('filter', () => {
  if (!list.chosen) show_chosen();
});
list.addEventListener('choose', () => {
  by_id('offset').value = 0;
  show_chosen();
  view_camera.set_home(shown.ball);
});
// The point lies inside a part, so from near by only that part's outside would show.
fit_point.addEventListener('click', () => {
  if (by_id('section').value === '') by_id('see-through').checked = true;
  draw_shown();
});
for (const id of ['see-through', 'surroundings', 'section', 'offset']) {
  by_id(id).addEventListener('input', draw_shown);
}
show_chosen();
