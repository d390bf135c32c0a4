// One browser for all the tests of a script.

import assert from 'node:assert/strict';
import {after, before, it} from 'node:test';

import {Browser} from './browser.mjs';

/** Call it within `describe`. `check` is `it`, but also fails if the page had any problem. */
export function browser_session() {
  const browser = new Browser();
  before(() => browser.start(900, 640));
  after(() => browser.close());
  return {
    browser,
    check: (name, steps) => it(name, async () => {
      await steps();
      assert.deepEqual(browser.problems.splice(0), []);
    }),
    text_of: async (selector) => (await browser.texts(selector))[0],
    view_after: async (action) => {
      await action;
      return browser.survey('canvas');
    },
  };
}
