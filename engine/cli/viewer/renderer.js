import {shaders} from './shaders.js';

/**
 * Something to draw. Its arrays go to the graphics card once, so a new `matrix` or `color` costs
 * nothing, and items that share an array share its copy there.
 *
 * @typedef {object} Item
 * @property {'surface'|'segments'|'boxes'} kind
 * @property {Float32Array} values Vertices; pairs of ends, which are equal for a dot; or for each
 *     box its centre and the three vectors from there to its faces.
 * @property {Uint32Array} [triangles] For a surface.
 * @property {number[]} matrix From the frame of `values` to the world.
 * @property {number[]} color Red, green and blue, from 0 to 255.
 * @property {number} [opacity=1]
 * @property {number} [hidden_opacity=0] How strongly it shows through what covers it.
 * @property {number} [width=2] For segments, in CSS pixels.
 * @property {0|1} [stripe] Draws a surface only in the even or the odd stripes of the screen.
 * @property {boolean} [is_cut] Whether a section removes what lies on the eye's side of its plane.
 * @property {Item} [cap] A surface in that plane, drawn only where it is inside this surface.
 */

const no_cut = [0, 0, 0, -1];

const opacity_of = ({opacity = 1}) => opacity;

function link_program(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, i) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, sources[i]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(gl.getProgramInfoLog(program));
  }
  return program;
}

export class Renderer {
  constructor(gl) {
    this.gl = gl;
    this.buffers = new WeakMap();
    this.programs = new Map(
      Object.entries(shaders).map(([kind, sources]) => [kind, link_program(gl, sources)]));
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.polygonOffset(1, 1);
  }

  /** Draws the items, all of which lie in `ball`. A section (see section.js) is optional. */
  draw(items, camera, ball, section) {
    const {gl} = this;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const view = {camera, projection: camera.projection(width, height, ball),
      pixel: [2 / width, 2 / height], cut: section ? camera.plane_of(section) : no_cut};
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (section) this.draw_caps(items.filter(({cap}) => cap), section.overlap_color, view);

    gl.depthFunc(gl.LEQUAL);
    for (const is_opaque of [true, false]) {
      gl.depthMask(is_opaque);
      items.filter((item) => (opacity_of(item) === 1) === is_opaque)
        .forEach((item) => this.draw_item(item, opacity_of(item), view));
    }
    gl.depthFunc(gl.GREATER);
    items.filter((item) => item.hidden_opacity)
      .forEach((item) => this.draw_item(item, item.hidden_opacity, view));
  }

  /**
   * Fills the section of each solid, and in `overlap_color` what several fill. The low seven bits
   * of the stencil count the faces behind the plane by their side, which gives the winding number
   * of each point of the plane. The top bit marks what an earlier solid has filled.
   */
  draw_caps(solids, overlap_color, view) {
    const {gl} = this;
    const [winding, filled] = [0x7f, 0x80];
    gl.enable(gl.STENCIL_TEST);
    gl.stencilMask(filled | winding);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.depthFunc(gl.ALWAYS);
    for (const solid of solids) {
      const draw_pass = (item, is_visible) => {
        gl.colorMask(is_visible, is_visible, is_visible, is_visible);
        gl.depthMask(is_visible);
        this.draw_item(item, 1, view);
      };
      gl.stencilMask(winding);
      gl.stencilFunc(gl.ALWAYS, 0, 0);
      gl.stencilOpSeparate(gl.BACK, gl.KEEP, gl.KEEP, gl.INCR_WRAP);
      gl.stencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl.DECR_WRAP);
      draw_pass(solid, false);

      // Each pass clears the count of what it draws, so the second draws only the rest.
      gl.stencilMask(filled | winding);
      gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
      gl.stencilFunc(gl.LESS, filled, filled | winding);
      draw_pass({...solid.cap, color: overlap_color}, true);
      gl.stencilFunc(gl.NOTEQUAL, filled, winding);
      draw_pass(solid.cap, true);
    }
    gl.disable(gl.STENCIL_TEST);
  }

  draw_item(item, opacity, {camera, projection, pixel, cut}) {
    const {gl} = this;
    const program = this.programs.get(item.kind);
    const uniform = (name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.uniformMatrix4fv(uniform('to_eye'), false, camera.to_eye(item.matrix));
    gl.uniformMatrix4fv(uniform('projection'), false, projection);
    gl.uniform4f(uniform('color'), ...item.color.map((byte) => byte / 255), opacity);
    gl.uniform2fv(uniform('pixel'), pixel);
    gl.uniform1f(uniform('line_width'), (item.width || 2) * devicePixelRatio);
    gl.uniform4fv(uniform('cut'), item.is_cut ? cut : no_cut);
    gl.uniform1i(uniform('stripe'), item.stripe ?? -1);

    if (item.kind === 'surface') {
      this.bind_vectors(item.values, 1, false);
      this.bind_buffer(gl.ELEMENT_ARRAY_BUFFER, item.triangles);
      // Surfaces give way a little, so that lines which lie in them show.
      gl.enable(gl.POLYGON_OFFSET_FILL);
      gl.drawElements(gl.TRIANGLES, item.triangles.length, gl.UNSIGNED_INT, 0);
      gl.disable(gl.POLYGON_OFFSET_FILL);
    } else if (item.kind === 'segments') {
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.bind_vectors(item.values, 2, true));
    } else {
      gl.drawArraysInstanced(gl.LINES, 0, 24, this.bind_vectors(item.values, 4, true));
    }
  }

  /** Feeds `count` vectors to each vertex or instance, and returns how many of those there are. */
  bind_vectors(values, count, is_per_instance) {
    const {gl} = this;
    this.bind_buffer(gl.ARRAY_BUFFER, values);
    for (let location = 0; location < 4; ++location) gl.disableVertexAttribArray(location);
    for (let location = 0; location < count; ++location) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 12 * count, 12 * location);
      gl.vertexAttribDivisor(location, is_per_instance ? 1 : 0);
    }
    return values.length / (3 * count);
  }

  bind_buffer(target, array) {
    const {gl, buffers} = this;
    const is_new = !buffers.has(array);
    if (is_new) buffers.set(array, gl.createBuffer());
    gl.bindBuffer(target, buffers.get(array));
    if (is_new) gl.bufferData(target, array, gl.STATIC_DRAW);
  }
}
