import {element, svg_element} from './dom.js';

const plot_size = {width: 340, height: 230, left: 46, right: 326, top: 22, bottom: 192};

const power_label = (power) =>
  power >= -3 && power <= 4 ? String(Number(`1e${power}`)) : `1e${power}`;

/** Whole decades around the values, laid from the pixel `start` to `end`. */
function log_axis(values, start, end) {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.max(Math.ceil(Math.log10(Math.max(...values))), low + 1);
  const place_power = (power) => start + (end - start) * (power - low) / (high - low);
  const ticks = [];
  for (let power = low; power <= high; power += Math.ceil((high - low) / 6)) {
    ticks.push({at: place_power(power), label: power_label(power)});
  }
  return {ticks, place: (value) => place_power(Math.log10(value))};
}

function grid_marks(x_axis, y_axis) {
  const {left, right, top, bottom} = plot_size;
  return [
    ...x_axis.ticks.flatMap(({at, label}) => [
      svg_element('line', {x1: at, x2: at, y1: top, y2: bottom}),
      svg_element('text', {'x': at, 'y': bottom + 15, 'text-anchor': 'middle'}, label)]),
    ...y_axis.ticks.flatMap(({at, label}) => [
      svg_element('line', {x1: left, x2: right, y1: at, y2: at}),
      svg_element('text', {'x': left - 6, 'y': at + 4, 'text-anchor': 'end'}, label)]),
  ];
}

function series_marks({name, css_class, points}, index, x_axis, y_axis) {
  const placed = points.map(([x, y]) => [x_axis.place(x), y_axis.place(y)]);
  const dot = ([cx, cy], i) => svg_element('circle', {cx, cy, r: 3}, svg_element('title', {},
    `${name}: ${points[i].map((value) => Number(value.toPrecision(3))).join(', ')}`));
  const key_x = plot_size.left + 76 * index;
  return svg_element('g', {class: css_class},
    svg_element('polyline', {points: placed.join(' ')}), ...placed.map(dot),
    svg_element('polyline', {points: `${key_x},9 ${key_x + 21},9`}),
    svg_element('text', {x: key_x + 26, y: 13}, name));
}

/**
 * A figure with two logarithmic axes. Each series is {name, css_class, points}, with points as
 * [x, y]. Those that are not positive are left out.
 */
export function log_log_plot(title, x_label, all_series) {
  const series = all_series.map(
    (one) => ({...one, points: one.points.filter(([x, y]) => x > 0 && y > 0)}));
  const points = series.flatMap((one) => one.points);
  const caption = element('figcaption', {}, title);
  if (points.length === 0) return element('figure', {}, caption, 'All are zero.');

  const {width, height, left, right, top, bottom} = plot_size;
  const x_axis = log_axis(points.map(([x]) => x), left, right);
  const y_axis = log_axis(points.map(([, y]) => y), bottom, top);
  return element('figure', {}, caption,
    svg_element('svg', {class: 'plot', viewBox: `0 0 ${width} ${height}`, role: 'img'},
      ...grid_marks(x_axis, y_axis),
      svg_element('text', {'x': (left + right) / 2, 'y': height - 6, 'text-anchor': 'middle'},
        x_label),
      ...series.map((one, index) => series_marks(one, index, x_axis, y_axis))));
}
