// Usage: node extract_examples.mjs ROOT OUTPUT
// Writes the `cpp` blocks of all pages as C++ for examples_test.cpp, and their pages to OUTPUT.d.
//
// A block is a whole program, or else the body of a function that may use the names of context.hpp.
// It is run if it is a program, has an `assert`, or is followed at once by a `text` block, which is
// then what it must print.

import fs from 'node:fs';
import path from 'node:path';

import {markdown_pages, read_page} from './markdown.mjs';

const [root, output] = process.argv.slice(2);
const is_include = (line) => line.startsWith('#include');
const is_main = (line) => line.startsWith('int main() {');

function examples_of(page) {
  const {blocks} = read_page(page);
  return blocks.flatMap((block, index) => {
    if (!['cpp', 'c++'].includes(block.language)) return [];
    const next = blocks[index + 1];
    const states_output = next?.language === 'text' && next.opened_at <= block.closed_at + 2;
    return {...block, page, prints: states_output ? next.lines.join('\n') + '\n' : null};
  });
}

/** Defines `int run()`. It is inline, so one that is never run needs no definitions to link. */
function definition({lines, page, opened_at}) {
  const code = lines.map((line) => is_include(line) ? '' : line);
  const origin = `#line ${opened_at + 1} ${JSON.stringify(page)}`;
  const start = code.findIndex(is_main);
  if (start < 0) {
    return ['using namespace context;', 'inline int run() {', origin, ...code, 'return 0;', '}'];
  }
  code[start] = 'inline int run() {';
  code[code.indexOf('}', start)] = 'return 0; }';
  return [origin, ...code];
}

function entry({lines, page, opened_at, prints}, index) {
  if (!prints && !lines.some((line) => is_main(line) || /\bassert\(/.test(line))) return [];
  const place = JSON.stringify(`${path.relative(root, page)}:${opened_at}`);
  return `{${place}, example_${index}::run, ${prints ? JSON.stringify(prints) : 'nullptr'}},`;
}

const pages = markdown_pages(root);
const examples = pages.flatMap(examples_of);
const source = [
  ...new Set(examples.flatMap(({lines}) => lines.filter(is_include))),
  ...examples.flatMap((example, index) =>
    [`namespace example_${index} {`, ...definition(example), '}']),
  'const Example examples[] = {', ...examples.flatMap(entry), '};', ''].join('\n');

// An edit to the prose below the examples then costs no compiling.
if (!fs.existsSync(output) || fs.readFileSync(output, 'utf8') !== source) {
  fs.writeFileSync(output, source);
}
// Each folder of the manual stands for the pages that it does not hold yet.
const escaped = (file) => file.replace(/[ #]/g, '\\$&');
const manual = pages.filter((page) => page.startsWith(path.join(root, 'docs')));
const inputs = [...pages, ...new Set(manual.map((page) => path.dirname(page)))];
fs.writeFileSync(`${output}.d`, `${escaped(output)}: ${inputs.map(escaped).join(' ')}\n`);
