// The pages in a real browser. Mesh A is blue, and the triangles that meet are red and amber.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import {after, before, describe, it} from 'node:test';

import {box, moved, ring, shifted, write_mesh, write_objects} from '../support/meshes.mjs';
import {assert_near, graze, graze_json, shell} from '../support/program.mjs';
import {ball_at, floor, write_scene} from '../support/scenes.mjs';
import {Browser} from './browser.mjs';

const hoop = write_mesh('hoop.obj', ring(32, 0.25));
const cube = write_mesh('cube.obj', box());
const crossing = ['--position', '0.9,0.2,0.1'];

describe('pages', () => {
  const browser = new Browser();
  before(() => browser.start(900, 640));
  after(() => browser.close());

  const check = (name, steps) => it(name, async () => {
    await steps();
    assert.deepEqual(browser.problems.splice(0), []);
  });

  async function open_page(...args) {
    const result = graze_json(...args, '--html', 'page.html');
    await browser.open('page.html');
    return result;
  }

  async function view_after(action) {
    await action;
    return browser.survey('canvas');
  }

  check('collide marks the triangles that meet, and says where', async () => {
    const {pair_count, pairs} = await open_page('collide', hoop, hoop, ...crossing, '--pairs');
    assert.match((await browser.texts('h1'))[0], new RegExp(`meet in ${pair_count} pairs`));
    assert.match((await browser.texts('#region'))[0], /from \(.*\) to \(.*\)/);
    (await browser.texts('#parts label')).forEach((text, side) =>
      assert.ok(text.endsWith(`${new Set(pairs.map((pair) => pair[side])).size} meeting`), text));
    const {red, amber, blue, purple} = await browser.survey('canvas');
    assert.ok(Math.min(red, amber, purple) > 100 && blue > 10 * red, `${[red, amber, purple]}`);
  });

  check('collide marks nothing on meshes that are apart', async () => {
    await open_page('collide', hoop, hoop, '--position', '0,0,1');
    const {red, amber, blue, purple} = await browser.survey('canvas');
    assert.deepEqual([red, amber, purple, blue > 1000], [0, 0, 0, true]);
  });

  check('the view turns, zooms, pans and comes back', async () => {
    const start = await view_after(open_page('collide', hoop, hoop, ...crossing));
    const fit_both = () => browser.click('#fits button');
    assert_near((await view_after(browser.scroll('canvas', 500))).blue / start.blue, 0.135, 0.03);
    assert.ok((await view_after(browser.pinch('canvas', 100, 200))).blue > 0.4 * start.blue);
    assert.equal((await view_after(fit_both())).hash, start.hash);
    assert.ok((await view_after(browser.drag('canvas', -440, 0, {shift: true}))).blue <
      0.7 * start.blue);
    assert.equal((await view_after(fit_both())).hash, start.hash);

    const turned = await view_after(browser.drag('canvas', 0, 100));
    assert.ok(turned.blue > 1.1 * start.blue, 'a ring seen from above covers more');
    assert.notEqual((await view_after(browser.press('ArrowLeft'))).hash, turned.hash);
  });

  check('what is hidden inside a mesh can be uncovered', async () => {
    const {vertices, triangles} = moved(box(), 4, -1.5);
    const walled = write_mesh('walled.obj', {vertices: [...vertices, ...box().vertices],
      triangles: [...triangles, ...triangles.map((corners) => corners.map((i) => i + 8))]});
    const start = await view_after(open_page('collide', walled, cube, '--position', '.4,.3,.2'));
    assert.equal(start.amber, 0);
    const without_a = await view_after(browser.click('#parts input'));
    assert.ok(without_a.amber > 100 && without_a.blue < start.blue / 100);
    await browser.click('#parts input');
    assert.notEqual((await view_after(browser.click('#see-through'))).hash, start.hash);
  });

  check('the picture is the same at any scale and far from the origin', async () => {
    const view_of = async (scale, offset) => {
      const mesh = write_mesh('moved.obj', moved(ring(32, 0.25), scale, offset));
      const position = [0.9, 0.2, 0.1].map((x) => x * scale).join();
      await open_page('collide', mesh, mesh, '--position', position);
      // Long numbers in the header would wrap, and leave less room for the view.
      return view_after(browser.run(() => document.querySelector('header').remove()));
    };
    const expected = await view_of(1, 0);
    for (const [scale, offset] of [[1, 1e8], [1e-45, 0], [1e45, 0]]) {
      const actual = await view_of(scale, offset);
      for (const hue of ['red', 'amber', 'blue', 'purple']) {
        assert_near(actual[hue] / expected[hue], 1, 0.02);
      }
    }
  });

  check('turning 100,000 triangles takes a few calls and sends no data', async () => {
    await open_page('collide', write_mesh('fine.obj', ring(224, 0.25)), hoop, ...crossing);
    await browser.run(() => {
      window.calls = [];
      for (const name of ['bufferData', 'drawElements', 'drawArraysInstanced']) {
        const original = WebGL2RenderingContext.prototype[name];
        WebGL2RenderingContext.prototype[name] = function(...args) {
          window.calls.push(name);
          return original.apply(this, args);
        };
      }
    });
    assert.ok((await view_after(browser.drag('canvas', 50, 50))).blue > 10000);
    const calls = await browser.run(() => window.calls);
    assert.ok(calls.length > 0 && calls.length < 10 && !calls.includes('bufferData'), `${calls}`);
  });

  check('distance draws the gap between its two points', async () => {
    await open_page('distance', hoop, cube, '--position', '0,0,1');
    assert.match((await browser.texts('h1'))[0], /are 0\.\d+ apart/);
    const {red, amber, purple} = await browser.survey('canvas');
    assert.ok(Math.min(red, amber, purple) > 30, `${[red, amber, purple]}`);
    assert.ok(await browser.run(() => document.getElementById('escape').hidden));
  });

  check('distance slides B out of an overlap', async () => {
    const start = await view_after(open_page('distance', hoop, cube, ...crossing, '--solid'));
    assert.match((await browser.texts('#explanation'))[0], /Moving B by \(.*\) parts them/);
    assert.ok(Math.min(start.amber, start.red) > 20, JSON.stringify(start));
    const end = await view_after(browser.drag('#moved', 200, 0));
    assert.ok(end.red < 0.8 * start.red, "B's point comes to cover A's");
  });

  check('compare steps through the levels of both trees', async () => {
    await open_page('compare', hoop, cube, ...crossing, '--layout', 'binary');
    const box_counts = async () => (await browser.texts('.columns figcaption:has(span)'))
      .map((text) => Number(text.replace(/\D/g, '')));
    const views = async () =>
      [(await browser.survey('#obb-view')).hash, (await browser.survey('#aabb-view')).hash];
    assert.deepEqual(await box_counts(), [4, 4]);
    await browser.click('#level-up');
    assert.deepEqual(await box_counts(), [2, 2]);
    const roots = await views();

    await browser.drag('#level', 200, 0);
    assert.match((await browser.texts('#level-name'))[0], /Level (\d+) of \1$/);
    assert.deepEqual(await box_counts(), Array(2).fill(2 * 32 * 32 + 12));
    const leaves = await views();
    assert.equal(new Set([...roots, ...leaves]).size, 4);

    await browser.drag('#obb-view', 40, 40);
    assert.equal(new Set([...leaves, ...await views()]).size, 4, 'the two views turn together');
  });

  check('compare plots the sweep on logarithmic axes', async () => {
    const {rows} = await open_page('compare', hoop, hoop, '--poses', '4');
    assert.equal((await browser.texts('#sweep-table tr')).length, rows.length + 1);
    assert.equal((await browser.texts('#sweep-plots svg')).length, 6);
    const dots = await browser.run(() =>
      [...document.querySelectorAll('#sweep-plots figure:first-child .aabb circle')]
        .map((dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value]));
    const logs = rows.filter(({gap, aabb}) => gap > 0 && aabb.box_tests > 0)
      .map(({gap, aabb}) => [Math.log(gap), Math.log(aabb.box_tests)]);
    for (const axis of [0, 1]) {
      const fractions = (points) => points.map((point) =>
        (point[axis] - points[0][axis]) / (points[points.length - 1][axis] - points[0][axis]));
      assert_near(fractions(dots), fractions(logs), 1e-4);
    }
  });

  async function open_clashes(...args) {
    assert.equal(graze('clash', ...args, '--html', 'page.html').status, 1);
    await browser.open('page.html');
  }

  check('clash lists the pairs, and a click isolates one', async () => {
    await open_clashes(write_objects('kit.obj', {base: box([4, 1, 1]),
      lid: shifted(box(), [0, 0, 1]), peg: shifted(box([1, 1, 2]), [2, 0, 0.75])}));
    assert.deepEqual(await browser.texts('h1'), ['1 clash: 1 penetrating. 1 touching pair.']);
    assert.deepEqual(await browser.texts('#pairs bdi'), ['base', 'peg', 'base', 'lid']);
    const whole = await browser.survey('canvas');
    assert.ok(whole.red > 1000 && whole.purple > 10 && whole.amber === 0);

    await browser.click('#see-through');
    const pair = await view_after(browser.click('#pairs button:nth-child(2)'));
    assert.ok(pair.red < 20 && Math.min(pair.blue, pair.amber) > 1000 && pair.purple > 30);
    assert.notEqual((await view_after(browser.click('#fits button:last-child'))).hash, pair.hash);
    await browser.click('#pairs button:nth-child(2)');
    await browser.press('ArrowDown');
    assert.deepEqual(await browser.texts('[aria-current] strong'), ['touching']);
    await browser.click('#see-through');
    assert.equal((await view_after(browser.click('#pairs button'))).hash, whole.hash);
  });

  check('clash draws the shapes of a scene, and its names stay text', async () => {
    const name = '</script><img src=x>"{{data}}';
    fs.writeFileSync('scene.json', JSON.stringify({bodies: [
      {name, shape: {type: 'cone', radius: 1, length: 2}},
      {name: 'floor', shape: {type: 'halfspace', normal: [0, 0, 2], offset: -1}}]}));
    await open_clashes('scene.json');
    assert.deepEqual([await browser.texts('bdi'), await browser.texts('img')],
      [[name, 'floor'], []]);
    await browser.click('#see-through');
    const {blue, amber} = await view_after(browser.click('#pairs button:last-child'));
    assert.ok(Math.min(blue, amber) > 1000);
  });

  const text_of = async (selector) => (await browser.texts(selector))[0];
  const scrub_to = (frame) => browser.run((value) => {
    const slider = Object.assign(document.getElementById('frame'), {value});
    slider.dispatchEvent(new Event('input'));
  }, frame);

  check('simulate plays to the end, pauses and scrubs', async () => {
    const scene = write_scene({bodies: [floor, ball_at([0, 0, 2], {velocity: [1, 0, 0]})]});
    await open_page('simulate', scene, '--seconds', '2');
    await browser.drag('#frame', -2000, 0);
    const start = await browser.survey('canvas');
    assert.deepEqual(await browser.texts('#play, #time'), ['Play', '0.000 of 2.000 s']);
    assert.ok(start.blue > 1000);

    const middle = await view_after(scrub_to(120));
    assert.equal(await text_of('#time'), '1.000 of 2.000 s');
    assert.notEqual(middle.hash, start.hash);

    await browser.run(() => document.getElementById('speed').value = '0.02');
    await browser.click('#play');
    assert.equal(await text_of('#play'), 'Pause');
    await browser.click('canvas');
    await browser.press(' ');
    assert.equal(await text_of('#play'), 'Play');

    await browser.run(() => document.getElementById('speed').value = '4');
    await browser.click('#play');
    while (await text_of('#play') === 'Pause') await browser.settle();
    assert.equal(await text_of('#time'), '2.000 of 2.000 s');
    assert.equal((await view_after(scrub_to(0))).hash, start.hash);
  });

  check('simulate shows contact points on request', async () => {
    const crate = {shape: {type: 'mesh', file: cube, solid: true}, pose: {position: [0, 0, 1]}};
    await open_page('simulate', write_scene({bodies: [floor, crate]}, '<img src=x>.json'),
      '--seconds', '1');
    assert.deepEqual(await browser.texts('bdi, img'), ['<img src=x>.json']);
    assert.equal((await view_after(scrub_to(120))).red, 0);
    assert.ok((await view_after(browser.click('#contacts'))).red > 30);
    assert.equal(await text_of('#contact-count'), ': 4');
    assert.equal((await view_after(scrub_to(0))).red, 0);
  });

  check('simulate draws a moved body exactly within a static one at its pose', async () => {
    const brick = (scale) => ({shape: {type: 'box', size: [scale, 2 * scale, 3 * scale]}});
    const mover = {...brick(1), motion: 'kinematic', velocity: [1, 2, 0.5],
      angular_velocity: [0.6, -0.4, 0.8]};
    const [{pose}] =
      graze_json('simulate', write_scene({bodies: [mover]}), '--seconds', '1').bodies;
    await open_page('simulate',
      write_scene({bodies: [mover, {...brick(1.01), pose, motion: 'static'}]}), '--seconds', '1');
    assert.ok((await view_after(scrub_to(110))).amber > 100);
    const covered = await view_after(scrub_to(120));
    assert.equal(covered.amber, 0);
    assert.notEqual((await view_after(browser.click('#see-through'))).hash, covered.hash);
  });

  check('file names stay text', async () => {
    fs.mkdirSync('<');
    const name =
      write_mesh('</script><img src=x><!--<script>"\'&amp;{{script}}{{data}}.obj', box());
    for (const command of ['collide', 'compare', 'distance']) {
      const odd = String.raw`$'齿\xff\n.obj'`;
      fs.writeFileSync('name.txt', name);
      assert.equal(shell(`cp ${cube} ${odd}; graze ${command} "$(<name.txt)" ${odd} ` +
        '--position 1,0,0 --html page.html').status, 0);
      await browser.open('page.html');
      assert.deepEqual(await browser.texts('bdi'), [name, String.raw`齿\xff\x0a.obj`]);
      assert.deepEqual(await browser.texts('img'), []);
    }
  });
});
