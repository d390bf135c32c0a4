// The page of `graze clash` in a real browser. A pair's parts are blue and amber, what they share
// is red, and its point is purple.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import {describe} from 'node:test';

import {box, ring, shifted, soup, write_objects} from '../support/meshes.mjs';
import {assert_near, graze} from '../support/program.mjs';
import {browser_session} from './session.mjs';

const kit = write_objects('kit.obj', {base: box([4, 1, 1]), lid: shifted(box(), [0, 0, 1]),
  peg: shifted(box([1, 0.5, 2]), [2, 0.25, 0.75])});

describe('the clash page', () => {
  const {browser, check, text_of, view_after} = browser_session();

  async function open_clashes(...args) {
    assert.equal(graze('clash', ...args, '--html', 'page.html').status, 1);
    await browser.open('page.html');
  }
  const first_pair = () => view_after(browser.click('.pair'));
  const fit_point = () => view_after(browser.click('#fits button:nth-child(2)'));

  check('it lists the pairs under headings, and a click or a key chooses one', async () => {
    await open_clashes(kit);
    assert.deepEqual(await browser.texts('h1'), ['1 clash: 1 penetrating. 1 touching pair.']);
    assert.deepEqual(await browser.texts('#pairs bdi'), ['base', 'peg', 'base', 'lid']);
    assert.deepEqual((await browser.texts('#headings span span')).slice(-2),
      ['Distance', 'Verdict']);
    assert.deepEqual((await browser.texts('.pair:first-child .numbers > *')).slice(-2),
      ['-0.25', 'penetrating']);
    const whole = await browser.survey('canvas');
    assert.ok(whole.red > 20 && whole.red < 1000 && whole.purple > 10, 'only the curve is red');

    const pair = await first_pair();
    assert.ok(pair.red > 200 && pair.purple > 30, JSON.stringify(pair));
    assert.notEqual((await view_after(browser.click('#surroundings'))).hash, pair.hash);
    await browser.click('#surroundings');
    await browser.drag('canvas', 60, 30);
    assert.equal((await view_after(browser.click('#reset'))).hash, pair.hash);

    await browser.click('.pair');
    await browser.press('ArrowDown');
    assert.deepEqual(await browser.texts('[aria-current] strong'), ['touching']);
    assert.equal((await view_after(browser.click('#assembly'))).hash, whole.hash);
  });

  check('an interference comes first in each row', async () => {
    await open_clashes(kit);
    assert.equal(await text_of('#headings span span'), 'Interference');
    assert.deepEqual(await browser.texts('.pair .numbers > :first-child'), ['0.25', '0']);
  });

  check('accepted pairs say so, can be filtered, and leave the assembly unmarked', async () => {
    const pins = write_objects('pins.obj', Object.fromEntries([1.2, 3.2].map((x, i) =>
      [`pin${i}`, shifted(box([0.5, 0.5, 1]), [x, 0.25, 0.9])])));
    fs.writeFileSync('known.json', JSON.stringify({pairs: [{a: 'base', b: 'peg'},
      {a: 'base', b: 'pin0', interference: 0.01}]}));
    await open_clashes(kit, pins, '--accept', 'known.json');
    assert.deepEqual((await browser.texts('.pair strong')).sort(),
      ['penetrating', 'penetrating (accepted)', 'penetrating (worse)', 'touching']);
    assert.ok((await browser.survey('canvas')).purple > 10);
    const {red, purple} = await view_after(browser.set('#verdicts', 'penetrating (accepted)'));
    assert.deepEqual([await browser.texts('.pair bdi'), red, purple], [['base', 'peg'], 0, 0]);
  });

  check('a section starts within the overlap, and not in the face of a part', async () => {
    await open_clashes(write_objects('stack.obj',
      {low: box([4, 4, 1]), high: shifted(box([2, 2, 1]), [1, 1, 0.99])}));
    await first_pair();
    const {red} = await view_after(browser.set('#section', '2'));
    assert.equal(await text_of('#plane'), 'z = 0.995');
    assert.ok(red > 5000, `${red}`);
  });

  check('a section fills both parts, and their overlap in red', async () => {
    await open_clashes(kit);
    await first_pair();
    await browser.click('#see-through');
    const filled_red = async (offset) => (await view_after(browser.set('#offset', offset))).red;
    await browser.set('#section', '2');
    const level = async () => Number((await text_of('#plane')).replace('z = ', ''));
    const start = await level();
    await browser.set('#offset', 0.1);
    const per_unit = 0.1 / (await level() - start);
    const red_at = (z) => filled_red((z - start) * per_unit);
    // The peg reaches from z = 0.75 to 2.75, and the base up to 1.
    const [below, within, above] = [await red_at(0.6), await red_at(0.87), await red_at(1.2)];
    assert.ok(within > 1500 && Math.max(below, above) < within / 4, `${[below, within, above]}`);
    assert_near(await level(), 1.2, 0.01);

    // From below, the other half goes, so the cut still shows.
    await browser.drag('canvas', 0, -170);
    assert.ok(await red_at(0.87) > 1500);
  });

  check('flush faces show their rim, and not their inner edges', async () => {
    await open_clashes(kit);
    const {curve} = await browser.run(() =>
      JSON.parse(document.getElementById('data').textContent).pairs[1]);
    const ends = new Float32Array(Uint8Array.from(Buffer.from(curve.values, 'base64')).buffer);
    assert.ok(ends.length >= 4 * 6);
    // The lid covers a unit square of the base, so the middle of each segment is on its rim.
    for (let i = 0; i < ends.length; i += 6) {
      const middle = [0, 1].map((k) => (ends[i + k] + ends[i + 3 + k]) / 2 * curve.radius);
      assert_near(Math.max(...middle.map(Math.abs)), 0.5, 1e-6);
    }
  });

  check('a close look at the point shows more than one opaque part', async () => {
    await open_clashes(write_objects('buried.obj',
      {block: box([4, 4, 4]), pin: shifted(box(), [1, 1, 1])}));
    await first_pair();
    assert.match(await text_of('#legend'), /surfaces do not cross/);
    const opaque = await view_after(browser.click('#see-through'));
    const close = await fit_point();
    assert.ok(opaque.amber > 10000 && close.amber === 0 && close.purple > 30);
    assert.ok(await browser.run(() => document.getElementById('see-through').checked));
  });

  check('duplicates show as two parts', async () => {
    await open_clashes(write_objects('twins.obj', {one: ring(16, 0.3), two: ring(16, 0.3)}));
    await first_pair();
    const {blue, amber} = await view_after(browser.click('#see-through'));
    assert.ok(blue > 1000);
    assert_near(amber / blue, 1, 0.2);
    assert.match(await text_of('#legend'), /coincide/);
  });

  check('a pair that does not meet has a point but no curve', async () => {
    await open_clashes(write_objects('near.obj', {a: box(), b: shifted(box(), [1.1, 0, 0])}),
      '--clearance', '0.2');
    const {red, purple} = await first_pair();
    assert.deepEqual([await text_of('.pair strong'), red, purple > 30], ['too_close', 0, true]);
    assert.match(await text_of('#legend'), /surfaces do not cross/);
    assert.ok((await fit_point()).purple > 30);
  });

  check('a very long list comes in pieces, and can be filtered', async () => {
    // All 45 boxes overlap, which makes 990 pairs, and one more touches the last.
    const heap = Array.from({length: 45}, (_, i) =>
      [`Box${i}_`, shifted(box(), [i / 64, i / 128, i / 256])]);
    await open_clashes(write_objects('heap.obj',
      {...Object.fromEntries(heap), tail: shifted(box(), [1 + 44 / 64, 0, 0])}));
    const row_count = async () => (await browser.texts('.pair')).length;
    assert.deepEqual([await text_of('#matches'), await row_count()], ['991 pairs', 200]);
    await browser.run(() => document.querySelector('.pair:nth-child(200)').click());
    await browser.press('ArrowDown');
    assert.deepEqual([await row_count(), await text_of('#more')], [400, 'Show more (591 left)']);
    assert.equal((await browser.texts('.pair:nth-child(201)[aria-current]')).length, 1);

    await browser.set('#search', ' box7_');
    assert.deepEqual([await text_of('#matches'), await row_count()], ['44 of 991 pairs', 44]);
    await browser.set('#search', 'BOX7_ box31');
    assert.deepEqual((await browser.texts('.pair bdi')).sort(), ['Box31_', 'Box7_']);
    await browser.set('#search', '');
    await browser.set('#verdicts', 'touching');
    assert.deepEqual(await browser.texts('.pair bdi'), ['Box44_', 'tail']);
    assert.equal((await view_after(browser.click('#assembly'))).red, 0, 'the view is filtered too');
    await browser.set('#search', 'none');
    assert.deepEqual([await text_of('#matches'), await row_count()], ['0 of 991 pairs', 0]);
  });

  check('typing in the filter does not move the view', async () => {
    await open_clashes(kit);
    await browser.click('#search');
    const start = await browser.survey('canvas');
    for (const key of ['-', 'ArrowLeft']) await browser.press(key);
    assert.equal((await browser.survey('canvas')).hash, start.hash);
  });

  check('many open parts become a count', async () => {
    const sheets = (count) => write_objects('sheets.obj', Object.fromEntries(Array.from(
      {length: count}, (_, i) => [`s${i}`, soup([9, 0, i], [10, 0, i], [9, 1, i])])));
    const shown_note = () => browser.run(() => document.getElementById('surfaces').innerText);
    await open_clashes(kit, sheets(40));
    assert.equal(await shown_note(), '40 parts are open, and checked as surfaces');
    await browser.click('#surfaces summary');
    assert.match(await shown_note(), /s39/);
    await open_clashes(kit, sheets(1));
    assert.match(await shown_note(), /^1 part is open.*sheets\.obj$/s);
  });

  check('it draws the shapes of a scene, and their names stay text', async () => {
    const name = '</script><img src=x>"{{data}}';
    fs.writeFileSync('scene.json', JSON.stringify({bodies: [
      {name, shape: {type: 'cone', radius: 1, length: 2}},
      {name: 'floor', shape: {type: 'halfspace', normal: [0, 0, 2], offset: -1}}]}));
    await open_clashes('scene.json');
    assert.deepEqual([await browser.texts('bdi'), await browser.texts('img')],
      [[name, 'floor'], []]);
    await browser.click('#see-through');
    const {blue, amber, red} = await first_pair();
    assert.ok(Math.min(blue, amber) > 1000 && red > 100, `${[blue, amber, red]}`);
  });
});
