// What the page of `graze clash` shows of the whole assembly, and of one pair.

import {ball_around} from './camera.js';
import {mesh_item, points_item, points_matrix} from './data.js';
import {element} from './dom.js';
import {add, distance_between, identity, scale_and_move, scaled} from './matrix.js';
import {cut_items} from './section.js';
import {swatch} from './viewer.js';

/**
 * @typedef {object} ClashScene
 * @property {object} ball What the first view holds.
 * @property {number[]} origin The point through which a section passes at first.
 * @property {object} [close_up] A ball around the pair's point.
 * @property {Element[]} legend
 * @property {function} items Takes {see_through, surroundings, section}.
 */

export const pair_colors = [[132, 168, 214], [255, 178, 20]];
export const overlap_color = [232, 54, 66];
const clear_color = [170, 168, 162];
const point_color = [140, 20, 190];

/** More faint parts than this, one behind another, add up to a fog that hides the pair. */
const most_neighbours = 16;

const legend_entry = (text, color) => element('span', {}, color ? swatch(color) : '', text);

export function assembly_parts({meshes, parts}) {
  const items = meshes.map((mesh) => mesh_item({...mesh, pose: identity}));
  return parts.map(({name, mesh, pose, is_open, is_half_space}) => {
    const matrix = points_matrix(meshes[mesh].vertices, pose);
    // A half-space is drawn as a mere square.
    return {name, item: {...items[mesh], matrix}, has_inside: !is_open && !is_half_space,
      ball: {center: matrix.slice(12, 15), radius: meshes[mesh].vertices.radius}};
  });
}

/** Dots at the pairs' points, ringed in white, which show through the parts. */
function dot_items(pairs, {center, radius}, width) {
  const relative = ({point}) => scaled(add(point, scaled(center, -1)), 1 / (radius || 1));
  const values = new Float32Array(pairs.map(relative).flatMap((dot) => [...dot, ...dot]));
  const dots = {kind: 'segments', values, matrix: scale_and_move(radius || 1, center),
    opacity: 0.99, hidden_opacity: 1};
  return [{...dots, color: [255, 255, 255], width: width + 3},
    {...dots, color: point_color, width}];
}

/** The crossing curves of those pairs that have one. They are drawn over see-through parts. */
const curve_items = (pairs, width) => pairs.filter(({curve}) => curve).map(({curve}) =>
  ({...points_item('segments', curve), color: overlap_color, width, opacity: 0.99,
    hidden_opacity: 0.45, is_cut: true}));

/** @returns {ClashScene} All the parts, with the new clashes among `pairs` marked. */
export function assembly_scene(parts, pairs, ball) {
  const clashes = pairs.filter(({is_new_clash}) => is_new_clash);
  const clashing = new Set(clashes.flatMap(({a, b}) => [a, b]));
  const marks = [...curve_items(clashes, 1.5), ...dot_items(clashes, ball, 6)];
  return {
    ball,
    origin: ball.center,
    legend: clashes.length === 0 ? [legend_entry('No listed pair fails the check.')] : [
      legend_entry('in a clash', pair_colors[0]), legend_entry('clear', clear_color),
      legend_entry('where they meet', overlap_color), legend_entry('a clash', point_color)],
    items: ({see_through, surroundings, section}) => [...parts.flatMap((part, i) => {
      const is_clear = !clashing.has(i);
      if (is_clear && clashes.length > 0 && !surroundings) return [];
      const color = is_clear ? clear_color : pair_colors[0];
      return cut_items({...part.item, color, opacity: see_through ? 0.2 : 1}, part, section);
    }), ...marks],
  };
}

function neighbours_of(parts, pair, {center, radius}) {
  const distance_to = ({ball}) => distance_between(ball.center, pair.point);
  return parts.filter(({ball}, i) => i !== pair.a && i !== pair.b &&
      distance_between(ball.center, center) < ball.radius + radius)
    .sort((p, q) => distance_to(p) - distance_to(q)).slice(0, most_neighbours);
}

function curve_legend({verdict, curve, is_curve_left_out}) {
  if (curve) return legend_entry('where they meet', overlap_color);
  if (verdict === 'duplicate') return legend_entry('The two parts coincide, and are striped.');
  if (is_curve_left_out) return legend_entry('The curve is left out, to keep the page small.');
  return legend_entry('The surfaces do not cross.');
}

/**
 * The deepest point often lies in a face, and a section along that face would miss the overlap.
 * So the section starts halfway to the other part's surface, on which the curve lies.
 */
function section_origin({point, curve, interference}) {
  if (!curve) return point;
  const step = Number(interference) / 2;
  return point.map((x, i) => x + Math.min(Math.max(curve.center[i] - x, -step), step));
}

/** @returns {ClashScene} Two parts and their crossing curve, among their faint neighbours. */
export function pair_scene(parts, pair) {
  const two = [parts[pair.a], parts[pair.b]];
  const both = ball_around(...two.map(({item}) => item));
  const size = Math.min(...two.map(({item}) => ball_around(item).radius)) || both.radius;
  // A screw would be lost in a view of its whole housing.
  const ball = both.radius <= 3 * size ? both : {center: pair.point, radius: 3 * size};
  // It stays wide enough to show some edges of the parts.
  const close_up = {center: pair.point,
    radius: Math.min(Math.max(1.5 * (pair.curve?.radius ?? size), size / 10), size / 2)};
  const neighbours = neighbours_of(parts, pair, ball);
  const marks = [...curve_items([pair], 2.5), ...dot_items([pair], close_up, 10)];
  const style = (side, see_through) => ({color: pair_colors[side], opacity: see_through ? 0.3 : 1,
    ...(pair.verdict === 'duplicate' ? {stripe: side} : {})});
  return {
    ball,
    origin: section_origin(pair),
    close_up,
    legend: [curve_legend(pair), legend_entry(`at ${pair.place}`, point_color)],
    items: ({see_through, surroundings, section}) => [
      ...(surroundings ? neighbours : []).map(({item}) =>
        ({...item, color: clear_color, opacity: 0.07, is_cut: true})),
      ...two.flatMap((part, side) =>
        cut_items({...part.item, ...style(side, see_through)}, part, section)),
      ...marks],
  };
}
