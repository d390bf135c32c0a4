// Times `graze simulate` on scenes that no peer can run as they are, and on pairs of scenes that
// should cost about the same. Two programs take turns, and each keeps its best of three runs.
//
// usage: node bench/dynamics/scenes.mjs FOLDER_OF_SCENES GRAZE [OTHER_GRAZE]

import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const [folder, program, other] = process.argv.slice(2);
if (!program) {
  console.error('usage: node bench/dynamics/scenes.mjs FOLDER_OF_SCENES GRAZE [OTHER_GRAZE]');
  process.exit(2);
}
const rounds = Number(process.env.GRAZE_ROUNDS ?? 3);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'graze-scenes-'));
process.on('exit', () => fs.rmSync(scratch, {recursive: true}));

const given = (name) => path.join(folder, `${name}.json`);

function written(name, scene) {
  const file = path.join(scratch, `${name}.json`);
  fs.writeFileSync(file, JSON.stringify(scene));
  return file;
}

/** The best run of each of `{file, graze, threads}`, with its whole time as `seconds`. */
function best_of(duration, runs) {
  const best = runs.map(() => ({seconds: Infinity}));
  for (let round = 0; round < rounds; ++round) {
    runs.forEach(({file, graze = program, threads = 1}, i) => {
      const result = JSON.parse(execFileSync(graze,
        ['simulate', file, '--json', '--seconds', `${duration}`, '--threads', `${threads}`],
        {maxBuffer: 1 << 28}));
      const seconds = result.step_seconds * result.steps;
      if (seconds < best[i].seconds) best[i] = {...result, seconds};
    });
  }
  return best;
}

function print_row(name, [first, second]) {
  const figures = [first.seconds, second?.seconds, second?.seconds / first.seconds];
  const asleep = first.bodies.filter((body) => body.asleep).length;
  const cells = [name, ...figures.map((x) => x ? x.toPrecision(3) : ''), asleep];
  console.log(`| ${cells.join(' | ')} |`);
}

const ground = {motion: 'static', shape: {type: 'halfspace', normal: [0, 0, 1], offset: 0}};

/** Twenty rings of 80 mm that fall on each other. */
function rings(segments, sides) {
  const vertices = [], triangles = [];
  const at = (i, j) => i % segments * sides + j % sides;
  for (let i = 0; i < segments; ++i) {
    for (let j = 0; j < sides; ++j) {
      const [u, v] = [i / segments, j / sides].map((share) => 2 * Math.PI * share);
      const radius = 0.03 + 0.01 * Math.cos(v);
      vertices.push([radius * Math.cos(u), radius * Math.sin(u), 0.01 * Math.sin(v)]);
      triangles.push([at(i, j), at(i + 1, j), at(i + 1, j + 1)]);
      triangles.push([at(i, j), at(i + 1, j + 1), at(i, j + 1)]);
    }
  }
  const bodies = Array.from({length: 20}, (_, i) => ({shape: 'ring', pose: {
    position: [0.09 * (i % 2), 0.02 * Math.sin(i), 0.05 + 0.045 * i],
    quaternion: [1, Math.sin(3 * i), Math.cos(5 * i), 0]}}));
  return {shapes: {ring: {type: 'mesh', vertices, triangles}}, bodies: [ground, ...bodies]};
}

/** Stacks of four boxes, each of which falls a little. */
function stacks(count) {
  const side = Math.ceil(Math.sqrt(count / 4));
  const bodies = Array.from({length: count}, (_, i) => ({shape: 'box', pose: {position:
    [2 * ((i >> 2) % side), 2 * Math.floor((i >> 2) / side), 0.55 + 1.05 * (i % 4)]}}));
  const shapes = {box: {type: 'box', size: [1, 1, 1]}};
  return {sleeping: false, shapes, bodies: [ground, ...bodies]};
}

console.log('| scene | seconds | those of the other | ratio | bodies asleep |');
console.log('| --- | ---: | ---: | ---: | ---: |');
const durations = {bin10: 2, bin25: 2, bin50: 2, nut: 0.5, deck: 1};
for (const [name, duration] of Object.entries(durations)) {
  const file = given(name);
  print_row(`${name}, ${duration} s, and the other program`,
    best_of(duration, other ? [{file}, {file, graze: other}] : [{file}]));
}

const screw = given('screw_among_large');
const without = JSON.parse(fs.readFileSync(screw, 'utf8'));
without.bodies = without.bodies.filter((body) => body.name !== 'screw');
print_row('200 boxes, and with a far screw',
  best_of(2, [{file: written('without', without)}, {file: screw}]));
print_row('rings of 1,024 triangles, and of 102,400',
  best_of(2, [{file: written('coarse', rings(32, 16))}, {file: written('fine', rings(320, 160))}]));
print_row('1,000 boxes, and 10,000',
  best_of(0.5, [1000, 10000].map((count) => ({file: written(`stacks${count}`, stacks(count))}))));
print_row('bin50 on two threads, and on one',
  best_of(1, [2, 1].map((threads) => ({file: given('bin50'), threads}))));
