import {element, format_length, svg_element} from './dom.js';

const strip = {width: 380, height: 120, left: 58, right: 366, top: 8, bottom: 100};

/** About `count` round values from `low` to `high`, or just beyond them if `is_widened`. */
function round_ticks(low, high, count, is_widened) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step =
    power * [1, 2, 5, 10].find((factor) => factor * power * count >= 0.999 * (high - low));
  // An end that is within a pixel of a tick needs no further one.
  const slack = is_widened ? 0.98 : 1e-9;
  const [first, last] = [Math.ceil(low / step - slack), Math.floor(high / step + slack)];
  return Array.from({length: last - first + 1}, (_, i) => (first + i) * step);
}

/** The axis always has 0, so that the rounding of a constant value does not fill the plot. */
function value_ticks(values) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  return high - low > 1e-300 ? round_ticks(low, high, 4, true) : [0, 1];
}

function short_number(value, digits) {
  const is_plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
  const text = format_length(value, digits);
  return is_plain ? text : Number(text).toExponential();
}

/** A figure of one value over time, with a cursor. The values may end before the times do. */
export class TimePlot {
  constructor(title, times, values) {
    const {width, height, left, right, top, bottom} = strip;
    const end = times.at(-1) || 1;
    const ticks = value_ticks(values);
    const x_of = (time) => left + (right - left) * time / end;
    const y_of = (value) =>
      bottom + (top - bottom) * (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
    const label = (x, y, anchor, text) => svg_element('text', {x, y, 'text-anchor': anchor}, text);
    const points = values.map((value, i) => [x_of(times[i]).toFixed(2), y_of(value).toFixed(2)]);

    Object.assign(this, {times, values, x_of});
    this.cursor = svg_element('line', {class: 'cursor', y1: top, y2: bottom});
    this.readout = element('output', {'aria-live': 'off'});
    this.figure = element('figure', {}, element('figcaption', {}, `${title}: `, this.readout),
      svg_element('svg', {'class': 'plot', 'viewBox': `0 0 ${width} ${height}`, 'role': 'img',
        'aria-label': `${title}, over time`},
      ...round_ticks(0, end, 6, false).flatMap((time) => [
        svg_element('line', {x1: x_of(time), x2: x_of(time), y1: top, y2: bottom}),
        label(x_of(time), bottom + 15, 'middle', `${short_number(time, 3)} s`)]),
      ...ticks.flatMap((value) => [
        svg_element('line', {x1: left, x2: right, y1: y_of(value), y2: y_of(value)}),
        label(left - 6, y_of(value) + 4, 'end', short_number(value, 3))]),
      svg_element('polyline', {points: points.join(' ')}), this.cursor));
  }

  /** Moves the cursor to a frame, and shows its value, or else the text for a missing one. */
  show(frame, missing) {
    for (const end of ['x1', 'x2']) this.cursor.setAttribute(end, this.x_of(this.times[frame]));
    this.readout.textContent =
      frame < this.values.length ? short_number(this.values[frame], 4) : missing;
  }
}
