// Moves a camera with the mouse, fingers and keys.

/**
 * In a page that scrolls, the plain wheel is left to the page, and so are the keys until a view
 * has the focus. A page that a view fills gives both to the view.
 */
const page_scrolls = () => document.querySelector('main.full') === null;

export function controls_hint() {
  const [wheel, focus] =
    page_scrolls() ? ['Ctrl-scroll', ' Click a view to use the keys.'] : ['Scroll', ''];
  return 'Drag or press the arrow keys to turn, and hold Shift to pan. ' +
    `${wheel} or press + and \u2212 to zoom. R resets the view.${focus}`;
}

const radians_per_half_side = 2;

const arrow_action = (right, up) => (camera, {shiftKey}) =>
  shiftKey ? camera.pan(right, up) : camera.turn(right, up);

const key_actions = new Map([
  ['arrowleft', arrow_action(-0.15, 0)],
  ['arrowright', arrow_action(0.15, 0)],
  ['arrowup', arrow_action(0, 0.15)],
  ['arrowdown', arrow_action(0, -0.15)],
  ['+', (camera) => camera.zoom(1.25)],
  ['=', (camera) => camera.zoom(1.25)],
  ['-', (camera) => camera.zoom(0.8)],
  ['r', (camera) => camera.reset()],
]);

/** Whether the browser, or the control that has the focus, has its own use for a key. */
const is_key_taken = ({key, target, ctrlKey, metaKey, altKey, defaultPrevented}) =>
  ctrlKey || metaKey || altKey || defaultPrevented || target.matches('[type=search]') ||
  (key.startsWith('Arrow') && target.matches('select, [type=range]'));

/** Right and up from the middle of the canvas, in halves of its shorter side. */
function pointer_position(canvas, {clientX, clientY}) {
  const {left, top, width, height} = canvas.getBoundingClientRect();
  const half_side = Math.min(width, height) / 2;
  return [(clientX - left - width / 2) / half_side, (top + height / 2 - clientY) / half_side];
}

function drag(camera, event, from, to) {
  const [right, up] = [to[0] - from[0], to[1] - from[1]];
  if (event.shiftKey || event.buttons !== 1) {
    camera.pan(right, up);
  } else {
    camera.turn(right * radians_per_half_side, up * radians_per_half_side);
  }
}

function pinch(camera, other_finger, from, to) {
  const spread = ([x, y]) => Math.max(Math.hypot(x - other_finger[0], y - other_finger[1]), 0.01);
  camera.pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  camera.zoom(spread(to) / spread(from), to.map((x, i) => (x + other_finger[i]) / 2));
}

function attach_pointers(canvas, camera) {
  const held = new Map();
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointer_position(canvas, event));
  });
  canvas.addEventListener('pointermove', (event) => {
    if (!held.has(event.pointerId)) return;
    const [from, to] = [held.get(event.pointerId), pointer_position(canvas, event)];
    const other_finger = [...held.values()].find((position) => position !== from);
    held.set(event.pointerId, to);
    if (other_finger) {
      pinch(camera, other_finger, from, to);
    } else {
      drag(camera, event, from, to);
    }
  });
  for (const type of ['pointerup', 'pointercancel']) {
    canvas.addEventListener(type, (event) => held.delete(event.pointerId));
  }
}

export function attach_controls(canvas, camera) {
  attach_pointers(canvas, camera);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    if (page_scrolls() && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(-pixels / 500), pointer_position(canvas, event));
  }, {passive: false});
  (page_scrolls() ? canvas : document).addEventListener('keydown', (event) => {
    const action = key_actions.get(event.key.toLowerCase());
    if (!action || is_key_taken(event)) return;
    event.preventDefault();
    action(camera, event);
  });
}
