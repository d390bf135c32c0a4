// The pages in a real browser. Mesh A is blue, and the triangles that meet are red and amber.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import {describe} from 'node:test';

import {box, moved, ring, write_mesh} from '../support/meshes.mjs';
import {assert_near, graze, graze_json, shell, source_dir} from '../support/program.mjs';
import {ball_at, floor, write_scene} from '../support/scenes.mjs';
import {browser_session} from './session.mjs';

const hoop = write_mesh('hoop.obj', ring(32, 0.25));
const cube = write_mesh('cube.obj', box());
const crossing = ['--position', '0.9,0.2,0.1'];

describe('pages', () => {
  const {browser, check, text_of, view_after} = browser_session();

  async function open_page(...args) {
    const result = graze_json(...args, '--html', 'page.html');
    await browser.open('page.html');
    return result;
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

  check('robot path opens at the first block, and marks what meets', async () => {
    const arm = `${source_dir}/data/arm`;
    const {status} = graze('robot', 'path', `${arm}/arm.urdf`, `${arm}/path.csv`,
      '--scene', `${arm}/cell.json`, '--html', 'page.html');
    assert.equal(status, 1);
    await browser.open('page.html');
    assert.match(await text_of('h1'), /blocked on 1 of 5 edges/);
    assert.match(await text_of('#legend'), /row 4 to 5.*meets post/);
    const {red, purple, blue} = await browser.survey('canvas');
    assert.ok(red > 20 && purple > 20 && blue > 1000, `${[red, purple, blue]}`);
    await browser.run(() => {
      const slider = document.getElementById('frame');
      slider.value = 0;
      slider.dispatchEvent(new Event('input'));
    });
    assert.match(await text_of('#legend'), /row 1 to 2.*free/);
    assert.equal((await browser.survey('canvas')).red, 0);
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

  /** Where the tip of an axis is drawn among the view's marks, as [right, down]. */
  const axis_tip = (name) => browser.run((axis) => {
    const mark = [...document.querySelectorAll('.view text')].find((e) => e.textContent === axis);
    return ['x', 'y'].map((coordinate) => Number(mark.getAttribute(coordinate)));
  }, name);

  async function assert_upright(axis) {
    await browser.settle();
    const [right, down] = await axis_tip(axis);
    assert.ok(Math.abs(right) < 1e-9 && down < 1e-9, `${axis} points to ${[right, down]}`);
  }

  check('the up axis stays up, and the first view comes back', async () => {
    const start = await view_after(open_page('collide', hoop, hoop, ...crossing));
    for (const [right, down] of [[200, 0], [-70, 230], [90, 230]]) {
      await browser.drag('canvas', right, down);
      await assert_upright('z');
    }
    await browser.scroll('canvas', 300);
    assert.equal((await view_after(browser.click('#reset'))).hash, start.hash);

    // The keys work without a click on the view.
    assert.match(await text_of('#hint'), /arrow keys.*R resets/);
    assert.notEqual((await view_after(browser.press('ArrowRight'))).hash, start.hash);
    assert.equal((await view_after(browser.press('r'))).hash, start.hash);

    for (const axis of ['x', 'y']) {
      await browser.set('#up', axis);
      await browser.drag('canvas', 150, 20);
      await assert_upright(axis);
    }
  });

  check('after Back, the picture agrees with the checkboxes', async () => {
    const scene = write_scene({bodies: [floor, ball_at([0, 0, 2])]});
    for (const args of [['collide', hoop, hoop, ...crossing], ['distance', hoop, cube, ...crossing],
      ['simulate', scene, '--seconds', '0.01']]) {
      await open_page(...args);
      const state = async () => {
        while (await text_of('#play') === 'Pause') await browser.settle();
        return [await browser.run(() => document.getElementById('see-through').checked),
          (await browser.survey('canvas')).hash];
      };
      const pictures = new Map([await state()]);
      await browser.click('#see-through');
      pictures.set(...await state());
      await browser.leave_and_return();
      const [is_checked, picture] = await state();
      assert.equal(picture, pictures.get(is_checked), args[0]);
    }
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

  check('distance says how far B has to go, and "Fit B" follows it', async () => {
    await open_page('distance', cube, cube, '--position', '0.6,0,0', '--solid');
    const fit_b = () => view_after(browser.click('#fits button:nth-child(3)'));
    assert.equal(await text_of('h1'), 'The meshes overlap by 0.4.');
    await browser.set('#moved', 0.25);
    assert.equal(await text_of('h1'), 'B has moved by 0.1, and has 0.3 to go.');
    const early = await fit_b();
    await browser.set('#moved', 1);
    assert.match(await text_of('h1'), /moved by 0\.4 and is free/);
    const stale = await browser.survey('canvas');
    assert.equal(new Set([early.hash, stale.hash, (await fit_b()).hash]).size, 3);
  });

  check('on the comparison page the wheel scrolls, and zooms only with Ctrl', async () => {
    const start = await view_after(open_page('compare', hoop, cube, ...crossing));
    const scrolled = () => browser.run(() => scrollY);
    const zoomed = await view_after(browser.scroll('canvas', 200, {ctrl: true}));
    assert.ok(zoomed.blue < 0.8 * start.blue && await scrolled() === 0);
    assert.match(await text_of('#hint'), /Ctrl-scroll/);

    await browser.scroll('canvas', 60);
    for (let frame = 0; frame < 100 && await scrolled() < 60; ++frame) await browser.settle();
    assert.equal(await scrolled(), 60);
    assert.equal((await view_after(browser.run(() => scrollTo(0, 0)))).hash, zoomed.hash);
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

  const scrub_to = (frame) => browser.set('#frame', frame);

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

  check('a thinned replay says so, and keeps its times and its last step', async () => {
    const bodies = Array.from({length: 150}, (_, i) => ({shape: {type: 'box', size: [1, 1, 1]},
      motion: 'kinematic', pose: {position: [2 * (i % 15), 0, 2 * Math.floor(i / 15)]},
      velocity: [0, 1, 0]}));
    await open_page('simulate', write_scene({bodies, gravity: [0, -10, 0], time_step: 0.01}),
      '--seconds', '25.01');
    assert.match(await text_of('#census'), /One step in 2 is shown/);
    const start = await view_after(scrub_to(0));
    await scrub_to(500);
    assert.equal(await text_of('#time'), '10.00 of 25.01 s');
    const end = await view_after(scrub_to(1e6));
    assert.equal(await text_of('#time'), '25.01 of 25.01 s');
    assert.ok(Math.min(start.amber, end.amber) > 1000 && start.hash !== end.hash);
    await assert_upright('y');
    assert.match(await text_of('#hint'), /Space plays/);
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

  /** A bob that swings from the origin, and a weight whose thread tears after 1 s. */
  const jointed = (name) => write_scene({gravity: [0, 0, -10], time_step: 0.01,
    bodies: [ball_at([2, 0, 0], {mass: 1}), ball_at([0, 3, -2], {mass: 2})],
    joints: [{name, type: 'hinge', b: 0, anchor: [0, 0, 0], axis: [0, 1, 0]},
      {name: 'thread', type: 'distance', b: 1, anchor: [0, 3, 0], anchor_b: [0, 3, -2],
        break_force: 50, drive: {damping: 1e6}, keyframes: [{time: 1, velocity: -1}]}]});
  const is_hidden = (id) => browser.run((name) => document.getElementById(name).hidden, id);

  check('simulate shows joints on request, until they break', async () => {
    await open_page('simulate', jointed('pivot'), '--seconds', '1.1');
    assert.equal((await view_after(scrub_to(100))).purple, 0);
    const both = await view_after(browser.click('#joints'));
    const one = await view_after(scrub_to(101));
    assert.ok(one.purple > 100 && one.purple < both.purple - 100, `${[one.purple, both.purple]}`);

    await open_page('simulate', write_scene({bodies: [floor]}), '--seconds', '0');
    assert.ok(await is_hidden('joint-controls'));
  });

  check('simulate plots what the chosen joint does', async () => {
    const {joints: [pivot]} = await open_page('simulate', jointed('pivot'), '--seconds', '1.5');
    const readouts = async () => (await browser.texts('#joint-plots output')).map(Number);
    const curve = () => browser.run(() =>
      [...document.querySelector('#joint-plots polyline').points].map(({x, y}) => [x, y]));
    await scrub_to(150);
    assert.ok(await is_hidden('joint-plots'));
    await browser.set('#plotted', 0);
    assert_near(await readouts(), [pivot.position, Math.hypot(...pivot.force), 0], 0.01);

    const points = await curve();
    await scrub_to(60);
    const [angle] = await readouts();
    const fraction = (axis) =>
      (points[60][axis] - points[0][axis]) / (points[150][axis] - points[0][axis]);
    assert_near([fraction(0), fraction(1)], [0.4, angle / pivot.position], 0.002);
    assert_near(await browser.run(() => document.querySelector('.cursor').x1.baseVal.value),
      points[60][0], 0.01);

    await browser.set('#plotted', 1);
    assert_near(await readouts(), [2, 20], 0.01);
    assert.equal((await curve()).length, 101);
    await scrub_to(101);
    assert.equal(await text_of('#joint-plots output'), 'broke at 1.01 s');
  });

  check("a joint's name stays text", async () => {
    const name = '</script></select><img src=x>{{data}}';
    await open_page('simulate', jointed(name), '--seconds', '0');
    await browser.set('#plotted', 0);
    assert.deepEqual(await browser.texts('#plotted option, img'), ['no joint', name, 'thread']);
    assert.doesNotMatch(await browser.run(() => document.getElementById('joint-plots').innerHTML),
      /NaN/);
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
