// Finds the project's Markdown pages, and splits them into prose and fenced blocks.

import fs from 'node:fs';
import path from 'node:path';

function pages_below(folder) {
  return fs.readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return pages_below(file);
    return file.endsWith('.md') ? [file] : [];
  });
}

export function markdown_pages(root) {
  const folders = ['bench', 'data', 'demos', 'docs', 'engine', 'tests'];
  const pages = folders.flatMap((folder) => pages_below(path.join(root, folder)));
  return [path.join(root, 'README.md'), ...pages.sort()];
}

/** A block has its `language`, its `lines`, and the numbers of the lines of its two fences. */
export function read_page(file) {
  const prose = [], blocks = [];
  let block = null;
  fs.readFileSync(file, 'utf8').split('\n').forEach((line, index) => {
    const fence = /^\s*```(\S*)/.exec(line);
    if (!fence) {
      (block ? block.lines : prose).push(line);
    } else if (block) {
      blocks.push({...block, closed_at: index + 1});
      block = null;
    } else {
      block = {language: fence[1], lines: [], opened_at: index + 1};
    }
  });
  if (block) throw new Error(`${file}:${block.opened_at}: this block is never closed`);
  return {prose: prose.join('\n'), blocks};
}
