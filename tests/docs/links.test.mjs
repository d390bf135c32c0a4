// The manual's relative links and anchors lead somewhere, and the README leads to every page.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import {markdown_pages, read_page} from './markdown.mjs';

const root = path.resolve(process.env.GRAZE_SOURCE_DIR);
const pages = markdown_pages(root);

/** As GitHub makes them from the headings: a repeat is numbered. */
function anchors_of(page) {
  const anchors = new Set();
  for (const [, heading] of read_page(page).prose.matchAll(/^#+ (.*)$/gm)) {
    const name = heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-');
    let anchor = name;
    for (let repeat = 1; anchors.has(anchor); ++repeat) anchor = `${name}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

function links_of(page) {
  const prose = read_page(page).prose.replace(/`[^`]*`/g, '');
  return [...prose.matchAll(/\]\((?![a-z]+:)([^)#]*)(?:#([^)]*))?\)/g)].map(
    ([text, file, anchor]) => ({
      place: `${path.relative(root, page)}: ${text.slice(1)}`,
      target: file ? path.resolve(path.dirname(page), decodeURI(file)) : page,
      anchor
    }));
}

test('every relative link and anchor resolves', () => {
  const links = pages.flatMap(links_of);
  assert.ok(links.some(({anchor}) => anchor));
  const resolves = ({target, anchor}) =>
    fs.existsSync(target) && (anchor === undefined || anchors_of(target).has(anchor));
  assert.deepEqual(links.filter((link) => !resolves(link)).map(({place}) => place), []);
});

test('the README lists every page of docs/', () => {
  const listed = links_of(path.join(root, 'README.md')).map(({target}) => target);
  const manual = pages.filter((page) => page.startsWith(path.join(root, 'docs', path.sep)));
  assert.deepEqual(manual.filter((page) => !listed.includes(page)), []);
});
