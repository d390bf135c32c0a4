// Moves a camera with the mouse, fingers and keys.

export const controls_hint = 'Drag to turn, scroll to zoom, shift-drag to pan';

const radians_per_half_side = 2;

const key_actions = new Map([
  ['ArrowLeft', (camera) => camera.turn(-0.15, 0)],
  ['ArrowRight', (camera) => camera.turn(0.15, 0)],
  ['ArrowUp', (camera) => camera.turn(0, 0.15)],
  ['ArrowDown', (camera) => camera.turn(0, -0.15)],
  ['+', (camera) => camera.zoom(1.25)],
  ['=', (camera) => camera.zoom(1.25)],
  ['-', (camera) => camera.zoom(0.8)],
]);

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
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(-pixels / 500), pointer_position(canvas, event));
  }, {passive: false});
  canvas.addEventListener('keydown', (event) => {
    if (!key_actions.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    key_actions.get(event.key)(camera);
  });
}
