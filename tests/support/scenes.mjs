// Runs `graze simulate`.

import fs from 'node:fs';
import path from 'node:path';

import {graze_json, source_dir} from './program.mjs';

export const scene_path = (name) => path.join(source_dir, 'data', 'scenes', `${name}.json`);

/** A bundled scene as an object, which can be changed and written anywhere. */
export function bundled_scene(name) {
  const scene = JSON.parse(fs.readFileSync(scene_path(name), 'utf8'));
  for (const shape of Object.values(scene.shapes)) {
    if (shape.file) shape.file = path.resolve(path.dirname(scene_path(name)), shape.file);
  }
  return scene;
}

export function write_scene(scene, name = 'scene.json') {
  fs.writeFileSync(name, typeof scene === 'string' ? scene : JSON.stringify(scene));
  return name;
}

export const read_trajectory = (name) =>
  fs.readFileSync(name, 'utf8').split('\n').slice(0, -1).map((line) => JSON.parse(line));

/** The `{time, poses}` of each step. */
export function trajectory_of(scene, seconds, ...options) {
  graze_json('simulate', write_scene(scene), '--seconds', `${seconds}`,
    '--trajectory', 'steps.jsonl', ...options);
  return read_trajectory('steps.jsonl');
}

export const floor = {name: 'floor', motion: 'static',
  shape: {type: 'halfspace', normal: [0, 0, 1], offset: 0}};

export const ball_at = (position, more = {}) =>
  ({shape: {type: 'sphere', radius: 0.5}, pose: {position}, ...more});
