// The page of `graze compare`.

import {ball_around, Camera, usual_up} from './camera.js';
import {mesh_item, page_data, points_item} from './data.js';
import {by_id, element, format_count, table_element} from './dom.js';
import {log_log_plot} from './plot.js';
import {add_part_toggle, add_view_controls, Viewer} from './viewer.js';

const tree_keys = ['obb', 'aabb'];
const part_styles = [
  {label: 'A', color: [170, 196, 230], box_color: [24, 92, 200]},
  {label: 'B', color: [232, 206, 170], box_color: [204, 92, 0]},
];
const floats_of_a_box = 12;

const series_of_trees = (points_of) =>
  tree_keys.map((key) => ({name: key.toUpperCase(), css_class: key, points: points_of(key)}));

function add_sweep({comparison: {rows}, sweep_table}) {
  const measures = [['Box tests', 'box_tests', 1], ['Triangle tests', 'triangle_tests', 1],
    ['Microseconds', 'query_seconds', 1e6]];
  const sides = [['before contact', 'gap', 1], ['beyond contact', 'depth', -1]];
  for (const [side, x_label, sign] of sides) {
    for (const [title, field, unit] of measures) {
      by_id('sweep-plots').append(log_log_plot(`${title} ${side}`, x_label,
        series_of_trees((key) => rows.map((row) => [sign * row.gap, unit * row[key][field]]))));
    }
  }
  by_id('sweep-table').append(table_element(sweep_table));
  by_id('sweep').hidden = false;
}

function add_shape_plots({trees}) {
  part_styles.forEach(({label}, part) => {
    const points_of = (key) =>
      trees[key][part].shapes.map(({length, thickness}) => [length, thickness]);
    by_id('shape-plots').append(
      log_log_plot(`Shortest side, in ${label}`, 'longest side', series_of_trees(points_of)));
  });
}

/** For each level, the items of the boxes that cover the mesh: its own, and all leaves above. */
function level_items({levels}, {pose}, color) {
  const item = (boxes) => ({...points_item('boxes', boxes, pose), color, hidden_opacity: 0.06});
  const leaves = levels.map((level) => item(level.leaves));
  return levels.map(({branches}, level) => [item(branches), ...leaves.slice(0, level + 1)]);
}

/** The view of one kind of tree, as a function that shows a level. */
function tree_view(key, {trees, parts}, shown_parts, camera, ball) {
  const viewer = new Viewer(by_id(`${key}-view`), camera, ball);
  const levels = trees[key].map((tree, i) => level_items(tree, parts[i], part_styles[i].box_color));
  return (level) => {
    const is_shown = (_, i) => shown_parts[i].checkbox.checked;
    const boxes = levels.filter(is_shown).flatMap((all) => all[Math.min(level, all.length - 1)]);
    const count = boxes.reduce((sum, {values}) => sum + values.length / floats_of_a_box, 0);
    viewer.show([...shown_parts.filter(is_shown).map(({mesh}) => mesh), ...boxes]);
    by_id(`${key}-caption`).replaceChildren(element('span', {class: key}, key.toUpperCase()),
      ` trees: ${format_count(count, 'box', 'boxes')}`);
  };
}

/** Sets up the slider, which stops where the first tree was cut short, and calls `show`. */
function add_level_controls(trees, show) {
  const all_trees = Object.values(trees).flat();
  const depth = Math.max(...all_trees.map(({shapes}) => shapes.length)) - 1;
  const cut_short = all_trees.filter(({levels, shapes}) => levels.length < shapes.length);
  const slider = by_id('level');
  slider.max = Math.min(depth, ...cut_short.map(({levels}) => levels.length - 1));
  slider.value = 1;
  if (cut_short.length > 0) {
    by_id('level-note').textContent = `Levels beyond ${slider.max} have too many boxes to draw.`;
  }

  const update = () => {
    by_id('level-name').textContent = `Level ${slider.value} of ${depth}`;
    show(slider.valueAsNumber);
  };
  for (const [id, step] of [['level-up', -1], ['level-down', 1]]) {
    by_id(id).addEventListener('click', () => {
      slider.valueAsNumber += step;
      update();
    });
  }
  document.addEventListener('input', update);
  update();
}

function add_tree_views(data) {
  const shown_parts = data.parts.map((part, i) => {
    const {label, color, box_color} = part_styles[i];
    return {mesh: {...mesh_item(part), color}, checkbox: add_part_toggle(label, part, box_color)};
  });
  const balls = shown_parts.map(({mesh}) => ball_around(mesh));
  const whole = ball_around(...shown_parts.map(({mesh}) => mesh));
  // The corners of a turned box may reach beyond the ball around its mesh.
  const reach = {center: whole.center, radius: 2 * whole.radius};
  const camera = new Camera(whole, usual_up(data.parts.map(({name}) => name)));
  const views = tree_keys.map((key) => tree_view(key, data, shown_parts, camera, reach));
  add_view_controls(camera, [['both', () => whole], ['A', () => balls[0]], ['B', () => balls[1]]]);
  add_level_controls(data.trees, (level) => views.forEach((show) => show(level)));
}

const report = page_data();
document.title = `${report.parts.map((part) => part.name).join(' and ')} - graze compare`;
by_id('winner').textContent = report.winner;
by_id('method').textContent = report.method;
by_id('summary').append(table_element(report.summary_table));
add_shape_plots(report);
if (report.comparison.rows) add_sweep(report);
add_tree_views(report);
