// The joints of a replay: their marks in the 3D view, and the plots of the one that is chosen.

import {unpack} from './data.js';
import {by_id, element, format_length} from './dom.js';
import {add, identity, scale_and_move, scaled, transform_point} from './matrix.js';
import {TimePlot} from './time_plot.js';

const joint_color = [176, 64, 200];
const chosen_joint_color = [20, 150, 70];
const numbers_of_a_joint = 3;

const pose_of = (bodies, index) => bodies[index]?.pose ?? identity;

export class JointDisplay {
  /** `ball_of` gives the ball around a body at its pose. */
  constructor({joints, unit, time_step}, frames, ball_of) {
    Object.assign(this, {joints, unit, time_step, frames, ball_of, chosen: undefined, plots: []});
    by_id('joint-controls').hidden = joints.length === 0;
    joints.forEach(({name}, i) => by_id('plotted').append(element('option', {value: i}, name)));
  }

  /** Balls of no size at the joints, for the camera to keep in view. */
  anchor_balls(bodies) {
    return this.joints.map(({a, anchor_a}) =>
      ({center: transform_point(pose_of(bodies, a), ...anchor_a), radius: 0}));
  }

  /** Plots the joint that the list names, unless it is plotted already. */
  follow_choice() {
    const {value} = by_id('plotted');
    const joint = value === '' ? undefined : this.joints[value];
    if (joint === this.chosen) return;
    this.chosen = joint;
    this.plots = joint ? this.plots_of(joint, Number(value)) : [];
    by_id('joint-plots').replaceChildren(...this.plots.map(({figure}) => figure));
    by_id('joint-plots').hidden = !joint;
  }

  plots_of({measure, broken_step = Infinity}, index) {
    const first = numbers_of_a_joint * index;
    const rows = this.frames.filter(({step}) => step < broken_step)
      .map(({joints}) => unpack(Float64Array, joints).slice(first, first + numbers_of_a_joint));
    const times = this.frames.map(({time}) => time);
    return [measure, 'Force', 'Torque'].flatMap((title, column) =>
      title ? [new TimePlot(title, times, rows.map((row) => row[column]))] : []);
  }

  /** The ends of a joint's segments: dots at its anchors, its axis, and thin arms to its bodies. */
  marks_of(joint, bodies) {
    const [pose_a, pose_b] = [pose_of(bodies, joint.a), pose_of(bodies, joint.b)];
    const on_a = transform_point(pose_a, ...joint.anchor_a);
    const on_b = transform_point(pose_b, ...joint.anchor_b);
    const lines = [on_a, on_b];
    if (joint.axis) {
      // A body with no shape has no size to go by.
      const size_of = (body) => body ? this.ball_of(body).radius : 0;
      const size = size_of(bodies[joint.b]) || size_of(bodies[joint.a]) / 3 || this.unit / 50;
      const reach = Math.min(size, this.unit / 10);
      const turn = [...pose_a.slice(0, 12), 0, 0, 0, 1];
      const half = transform_point(turn, ...scaled(joint.axis, reach));
      lines.push(add(on_b, half), add(on_b, scaled(half, -1)));
    }
    const arm = (body, anchor) =>
      body && !body.is_static ? [anchor, this.ball_of(body).center] : [];
    return {dots: [on_a, on_a, on_b, on_b], lines,
      arms: [...arm(bodies[joint.a], on_a), ...arm(bodies[joint.b], on_b)]};
  }

  items_of(joints, bodies, color) {
    if (joints.length === 0) return [];
    const marks = joints.map((joint) => this.marks_of(joint, bodies));
    // Floats are relative to one of the points, so that neither scale nor place costs precision.
    const origin = marks[0].dots[0];
    return Object.entries({arms: 1, lines: 3, dots: 8}).map(([part, width]) => ({
      kind: 'segments', color, width, hidden_opacity: 0.7,
      matrix: scale_and_move(this.unit, origin),
      values: Float32Array.from(marks.flatMap((mark) => mark[part])
        .flatMap((point) => point.map((x, axis) => (x - origin[axis]) / this.unit))),
    }));
  }

  /** Brings the plots to a frame, and returns the items to draw. `bodies` are at their poses. */
  show(frame, bodies) {
    this.follow_choice();
    const broken_at = format_length(this.time_step * (this.chosen?.broken_step ?? 0), 6);
    this.plots.forEach((plot) => plot.show(frame, `broke at ${broken_at} s`));
    const whole = this.joints.filter(
      ({broken_step = Infinity}) => this.frames[frame].step < broken_step);
    const others = by_id('joints').checked ? whole.filter((joint) => joint !== this.chosen) : [];
    return [...this.items_of(others, bodies, joint_color),
      ...this.items_of(whole.filter((joint) => joint === this.chosen), bodies, chosen_joint_color)];
  }
}
