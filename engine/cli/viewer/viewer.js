import {upright_turns} from './camera.js';
import {attach_controls, controls_hint} from './controls.js';
import {by_id, element, format_count, svg_element} from './dom.js';
import {Renderer} from './renderer.js';

/** The world's axes, as the camera sees them. */
function axis_marks({rotation}) {
  return ['x', 'y', 'z'].flatMap((name, axis) => {
    const [x, y] = [rotation[4 * axis], -rotation[4 * axis + 1]];
    return [svg_element('line', {x2: 20 * x, y2: 20 * y}),
      svg_element('text', {x: 28 * x, y: 28 * y}, name)];
  });
}

/** A 3D view of items (see renderer.js). It draws only when something has changed. */
export class Viewer {
  /** `ball` holds everything that will be shown. */
  constructor(container, camera, ball) {
    Object.assign(this, {camera, ball, items: [], is_stale: false});
    this.canvas = element('canvas', {'tabindex': 0, 'role': 'img', 'aria-label': '3D view'});
    this.axes = svg_element('svg', {viewBox: '-36 -36 72 72'});
    container.classList.add('view');

    const gl = this.canvas.getContext('webgl2', {stencil: true});
    if (!gl) {
      container.append(element('p', {}, 'The 3D view needs a browser with WebGL 2.'));
      return;
    }
    container.append(this.canvas, this.axes);
    this.renderer = new Renderer(gl);
    this.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    this.canvas.addEventListener('webglcontextrestored', () => {
      this.renderer = new Renderer(gl);
      this.request_draw();
    });
    attach_controls(this.canvas, camera);
    camera.addEventListener('change', () => this.request_draw());
    new ResizeObserver(() => this.request_draw()).observe(container);
  }

  /** Replaces what is shown. A replay calls it each frame, with new matrices on the same arrays. */
  show(items, section) {
    Object.assign(this, {items, section});
    this.request_draw();
  }

  request_draw() {
    if (this.is_stale || !this.renderer) return;
    this.is_stale = true;
    requestAnimationFrame(() => this.draw());
  }

  draw() {
    const {canvas} = this;
    this.is_stale = false;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight]
      .map((length) => Math.max(1, Math.round(length * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    this.renderer.draw(this.items, this.camera, this.ball, this.section);
    this.axes.replaceChildren(...axis_marks(this.camera));
  }
}

function view_button(attributes, text, action) {
  const button = element('button', attributes, text);
  button.addEventListener('click', action);
  return button;
}

/**
 * Fills #fits with the camera's controls, and #hint with the keys. `targets` pairs each name with
 * a function that gives the ball around that thing as it is now. Returns their "Fit" buttons.
 */
export function add_view_controls(camera, targets) {
  const fits = targets.map(([name, ball_now]) =>
    view_button({}, `Fit ${name}`, () => camera.fit(ball_now())));
  const up = element('select', {id: 'up', autocomplete: 'off'},
    ...[...upright_turns.keys()].map((axis) => element('option', {}, axis)));
  up.value = camera.up;
  up.addEventListener('input', () => camera.set_up(up.value));
  by_id('fits').append(...fits, view_button({id: 'reset'}, 'Reset view', () => camera.reset()),
    element('label', {}, 'Up ', up));
  by_id('hint').textContent = controls_hint();
  return fits;
}

/** How pages that mark places on two meshes colour them. */
export const pair_styles = [
  {label: 'A', color: [132, 168, 214], marked_color: [232, 54, 66]},
  {label: 'B', color: [196, 194, 186], marked_color: [255, 178, 20]},
];

export const swatch = (color) =>
  element('span', {class: 'swatch', style: `background: rgb(${color})`});

/** Lists a part in #parts, and returns the checkbox that says whether to show it. */
export function add_part_toggle(label, part, color, ...more) {
  const checkbox = element('input', {type: 'checkbox', checked: '', autocomplete: 'off'});
  const size = element('span', {class: 'note'},
    part.census ?? format_count(part.triangle_count, 'triangle'));
  by_id('parts').append(element('label', {},
    checkbox, swatch(color), `${label}: `, element('bdi', {}, part.name), ' ', size, ...more));
  return checkbox;
}
