import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import {
  box, lathe, moved, shifted, soup, turned, write_mesh, write_objects, write_stl,
} from '../support/meshes.mjs';
import {assert_error, assert_near, graze, graze_json} from '../support/program.mjs';
import {shell, source_dir} from '../support/program.mjs';
import {write_scene} from '../support/scenes.mjs';

function clash(...args) {
  const {status, stdout, stderr} = graze('clash', ...args, '--json');
  assert.equal(stderr, '');
  return {status, ...JSON.parse(stdout)};
}

const listed = ({pairs}) => pairs.map(({verdict, a, b}) => `${verdict} ${a} ${b}`);

const parts = {
  base: box([10, 1, 1]),
  lid: shifted(box(), [0, 0, 1]),
  peg: shifted(box(), [2, 0, 0.75]),
  shard: shifted(box([0.5, 0.5, 0.4]), [4, 0.25, 0]),
  guard: shifted(box(), [6, 0, 1.25]),
  nut: shifted(box(), [0, 5, 0]),
  nut_copy: shifted(box(), [0, 5, 0]),
};
const files = Object.entries(parts).map(([name, mesh]) => write_mesh(`${name}.obj`, mesh));

test('lists each verdict, worst first, with its distance and point', () => {
  const result = clash(...files, '--clearance', '0.5');
  assert.deepEqual(listed(result), ['duplicate nut.obj nut_copy.obj',
    'contained shard.obj base.obj', 'penetrating base.obj peg.obj', 'too_close base.obj guard.obj',
    'touching base.obj lid.obj']);
  assert_near(result.pairs.map(({distance}) => distance), [-1, -0.4, -0.25, 0.25, 0], 1e-6);
  assert_near(result.pairs.map(({interference}) => interference), [0.5, 0.4, 0.25, 0, 0], 1e-3);
  assert_near(result.pairs.map(({point}) => point[0]), [0.5, 4.25, 2.5, 6.5, 0.5], 0.5);
  assert.deepEqual([result.status, result.clashes, result.surfaces], [1, 4, []]);

  const {stdout} = graze('clash', ...files, '--clearance', '0.5');
  assert.match(stdout, /^7 parts, tolerance .*\n\nverdict .*\nduplicate +nut\.obj +nut_copy\.obj/);
  assert.match(stdout, /\npenetrating +base\.obj +peg\.obj +0\.25 +-0\.25 +\(2.*\)\n/);
  assert.match(stdout, /\n4 clashes: 1 duplicate, .*1 too_close\. 1 touching pair\.\n$/);
});

test('a press fit ranks below a real overlap, however long its way out', () => {
  const sleeve = lathe([[20, -10], [20, 10], [10, 10], [10, -10]], 64);
  const shaft = lathe([[0, -11], [10.007, -11], [10.007, 11], [0, 11]], 64);
  const tab = shifted(box([5, 1, 1]), [14, 0, 9.5]);
  const file = write_objects('fit.obj', {sleeve, shaft, tab});
  const {pairs} = clash(file, '--tolerance', '0.001', '--csv', 'fit.csv');
  assert.deepEqual(listed({pairs}), ['penetrating sleeve tab', 'penetrating shaft sleeve']);
  assert_near(pairs.map(({interference}) => interference), [0.5, 0.007], 5e-5);
  assert.ok(pairs[1].distance < -20);
  assert.deepEqual(fs.readFileSync('fit.csv', 'utf8').match(/[^,\n]+$/gm).slice(1).map(Number),
    pairs.map(({interference}) => interference));
});

test('--against checks only the pairs with a part from each side', () => {
  const against = ['--against', 'base.obj', 'nut.obj', '--against', 'shard.obj'];
  assert.deepEqual(listed(clash('peg.obj', 'lid.obj', 'nut_copy.obj', ...against)),
    ['duplicate nut.obj nut_copy.obj', 'penetrating base.obj peg.obj',
      'touching base.obj lid.obj']);
  const {status, stdout} = graze('clash', 'guard.obj', ...against);
  assert.match(stdout, /^1 part against 3, .*\n\nNo clashes\.\n$/);
  assert.equal(status, 0);
  assert_error(graze('clash', 'peg.obj', '--against', 'gone.obj'), /gone\.obj/);
  assert_error(graze('clash', 'peg.obj', '--against'), /--against/);
  assert_error(graze('clash', 'peg.obj', ...against, '--csv', 'nut.obj'), /also uses/);
});

test('a file on both sides of --against is not its own duplicate', () => {
  const all = ['./base.obj', 'peg.obj', 'lid.obj', 'nut.obj', 'nut_copy.obj'];
  assert.deepEqual(listed(clash('base.obj', 'peg.obj', '--against', ...all)),
    ['penetrating base.obj peg.obj', 'touching base.obj lid.obj']);
  assert.match(graze('clash', 'base.obj', '--against', ...all).stdout, /^1 part against 5, /);
});

test('the faces of a body are one part, and other open objects stay apart', () => {
  const faces = (name, {vertices, triangles}) => Object.fromEntries(
    triangles.map((triangle, i) => [`${name}${i}`, soup(...triangle.map((k) => vertices[k]))]));
  const inside_out = ({vertices, triangles}) =>
    ({vertices, triangles: triangles.map(([a, b, c]) => [b, a, c])});
  const cube = box([3, 3, 3]), core = shifted(box(), [1, 1, 1]);
  const checked = (objects) => clash(write_objects('faces.obj', objects));

  const flush = checked({...faces('a', cube), core, ...faces('b', shifted(cube, [3, 0, 0]))});
  assert.deepEqual([listed(flush), flush.surfaces],
    [['contained core a0..a11', 'touching a0..a11 b0..b11'], []]);
  assert.deepEqual(listed(checked({...faces('a', cube), ...faces('b', cube)})),
    ['duplicate a0..a11 b0..b11']);
  assert.deepEqual(checked(faces('a', cube)).parts.map(({name}) => name), ['faces.obj']);
  const {a0, ...others} = faces('a', cube);
  const cracked = checked({a0: shifted(a0, [0.001, 0.002, 0.003]), ...others, core});
  assert.deepEqual(listed(cracked), ['contained core a0..a11']);

  const room = checked({...faces('wall', inside_out(cube)), core});
  assert.deepEqual([room.clashes, room.surfaces.length], [0, 12]);
  const open_box = {...cube, triangles: cube.triangles.slice(2)};
  assert.equal(checked(faces('side', open_box)).surfaces.length, 10);
  const foil = soup([0, 0, 0], [1, 0, 0], [0, 1, 0]);
  assert.deepEqual(listed(checked({foil, back: inside_out(foil)})), ['duplicate back foil']);
});

test('--accept passes the clashes of an earlier report until they get worse', () => {
  const with_heights = (peg, guard, lid, ...options) => graze('clash', write_objects('rig.obj', {
    base: parts.base, peg: shifted(box(), [2, 0, peg]), guard: shifted(box(), [6, 0, guard]),
    lid: shifted(box(), [0, 0, lid])}), '--clearance', '0.5', ...options);
  fs.writeFileSync('known.json', with_heights(0.75, 1.25, 1, '--json').stdout);
  const new_clashes = (...heights) => {
    const {status, stdout} = with_heights(...heights, '--accept', 'known.json', '--json');
    const {pairs, clashes} = JSON.parse(stdout);
    assert.equal(status, Math.min(clashes, 1));
    assert.ok(pairs.slice(clashes).every((pair) => pair.accepted || pair.verdict === 'touching'));
    return listed({pairs: pairs.slice(0, clashes)});
  };
  assert.deepEqual(new_clashes(0.75, 1.25, 1), []);
  assert.deepEqual(new_clashes(1.1, 1.4, 1), []);
  assert.deepEqual(new_clashes(0.7, 1.25, 1), ['penetrating base peg']);
  assert.deepEqual(new_clashes(0.75, 1.2, 1), ['too_close base guard']);
  assert.deepEqual(new_clashes(0.75, 0.999, 1), ['penetrating base guard']);
  assert.deepEqual(new_clashes(0.75, 1.25, 1.1), ['too_close base lid']);
  assert.match(with_heights(0.7, 1.25, 1, '--accept', 'known.json').stdout,
    /\npenetrating \(worse\) +base +peg /);
  assert.match(with_heights(0.75, 9, 1, '--accept', 'known.json', '--csv', 'rig.csv').stdout,
    /penetrating \(accepted\) [^]*No new clashes\. 1 accepted pair, 1 no longer found\./);
  assert.match(fs.readFileSync('rig.csv', 'utf8'), /,z,accepted,interference\n.*,true,0\.2\d+\n/);

  fs.writeFileSync('known.json', '\ufeff{"pairs": [{"a": "peg", "b": "base", "note": "glued"}]}');
  assert.deepEqual(new_clashes(0.1, 1.25, 1), ['too_close base guard']);
});

test('a bad list of accepted pairs is refused', () => {
  for (const [text, pattern] of [['', /empty/], ['{}', /pairs: the key is missing/],
    ['a,b,verdict\n', /--json/], ['{"pairs": [{"a": "peg"}]}', /pairs\[0\]\.b: the key is missing/],
    ['{"pairs": [{"a": "", "b": "", "interferance": 1}]}', /interferance: unknown key/]]) {
    fs.writeFileSync('bad.json', text);
    assert_error(graze('clash', 'peg.obj', '--accept', 'bad.json'), pattern);
  }
  assert_error(graze('clash', 'peg.obj', '--accept', 'bad.json', '--csv', 'bad.json'), /also uses/);
});

test('a part with a crack still has an inside', () => {
  const {vertices, triangles} = box([3, 3, 3]);
  const corners = triangles.flat().map((i) => [...vertices[i]]);
  corners[0][0] += 1e-4;
  const result = clash(write_mesh('cracked.obj', soup(...corners)),
    write_mesh('core.obj', shifted(box(), [1, 1, 1])));
  assert.deepEqual([listed(result), result.surfaces], [['contained core.obj cracked.obj'], []]);
});

const so100 = `${source_dir}/../shared/data/robots/so100/assets`;
test('the open parts of a real robot get the right verdicts', {skip: !fs.existsSync(so100)}, () => {
  const [base, motor] = ['Base', 'Base_Motor'].map((name) => `${so100}/${name}.stl`);
  const cube = `${source_dir}/../shared/cases/parts/cube_in_so100_base.stl`;
  assert.deepEqual(listed(clash(base, cube)), ['contained cube_in_so100_base.stl Base.stl']);
  const [fit] = clash(base, motor, '--tolerance', '0.002').pairs;
  assert.equal(fit.verdict, 'touching');
  assert_near(fit.interference, 5e-5, 1e-5);
  assert.deepEqual(listed(clash(motor, motor)), ['duplicate Base_Motor.stl Base_Motor.stl (2)']);
});

test('a long list of open parts becomes a count', () => {
  const foils =
    Array.from({length: 6}, (_, z) => [`foil${z}`, soup([0, 0, z], [1, 0, z], [0, 1, z])]);
  const file = write_objects('foils.obj', Object.fromEntries(foils));
  assert.match(graze('clash', file).stdout, /\n6 parts are open, so checked as surfaces;/);
  assert.equal(clash(file).surfaces.length, 6);
});

test('gives the same for any order of files and number of threads', () => {
  assert.deepEqual(clash(...[...files].reverse(), '--threads', '1'), clash(...files));
});

test('touching is no clash, and the tolerance says what touches', () => {
  assert.equal(clash('base.obj', 'lid.obj', 'guard.obj').status, 0);
  assert.deepEqual(listed(graze_json('clash', 'base.obj', 'peg.obj', '--tolerance', '0.3')),
    ['touching base.obj peg.obj']);
  assert.match(graze('clash', 'base.obj').stdout, /only one part/);
});

test('the default tolerance follows the size, and the distance from the origin', () => {
  const tolerance = (scale, offset) =>
    clash(write_mesh('sized.obj', moved(box(), scale, offset))).tolerance;
  assert.equal(tolerance(2 ** -20, 0), 2 ** -20 * tolerance(1, 0));
  assert.ok(tolerance(1, 0) < 1e-5);
  assert.ok(tolerance(1, 5000) > 1e-3 && tolerance(1, 5000) < 3e-3);
});

test('the default tolerance covers the digits of a file, and little more', () => {
  const sleeve = lathe([[2, -1], [2, 1], [1, 1], [1, -1]], 24);
  const shaft = (radius) => lathe([[0, -2], [radius, -2], [radius, 2], [0, 2]], 24);
  const as_text = (print) => (name, {vertices, triangles}) =>
    write_mesh(`${name}.obj`, {vertices: vertices.map((vertex) => vertex.map(print)), triangles});
  for (const [write, scale, offset, step] of [
    [(name, mesh) => write_stl(`${name}.stl`, mesh), 1, 3000, 2 ** -12],
    [as_text((x) => x.toExponential(6)), 1, 1000, 1e-3],
    [as_text((x) => x.toPrecision(6)), 1, 10, 1e-4],
    [as_text((x) => x.toPrecision(6)), 1, 3000, 1e-2],
    [as_text((x) => x.toFixed(6)), 0.002, 0, 1e-6],
  ]) {
    const saved = (name, mesh) => write(name, moved(turned(mesh, [0.4, 0.7, 1.1]), scale, offset));
    const fit = (radius) => clash(saved('sleeve', sleeve), saved('shaft', shaft(radius))).pairs[0];
    const snug = fit(1);
    assert.equal(snug.verdict, 'touching');
    assert_near([snug.distance], [0], 2 * step);
    assert.equal(fit(1 + 8 * step / scale).verdict, 'penetrating');
  }
  const bodies = ['sleeve', 'shaft'].map((name) => ({shape: {type: 'mesh', file: `${name}.obj`}}));
  assert.equal(clash(write_scene({bodies})).tolerance, clash('sleeve.obj', 'shaft.obj').tolerance);
});

test('short coordinates that were not rounded do not widen the tolerance', () => {
  const cube_at = (name, x) => write_mesh(name, shifted(box(), [x, 2000.25, 3000.5]));
  assert.deepEqual(listed(clash(cube_at('a.obj', 1000), cube_at('b.obj', 1000.99))),
    ['penetrating a.obj b.obj']);
});

test('each object of a file is a part, and open parts are named', () => {
  const foil = soup([20, 0, 0.5], [9, 0.5, 0.5], [20, 1, 0.5]);
  const file = write_objects('kit.obj', {base: parts.base, foil});
  const result = clash(file, 'lid.obj');
  assert.deepEqual(listed(result), ['penetrating base foil', 'touching base lid.obj']);
  assert.deepEqual(result.surfaces, ['foil']);
  assert.match(graze('clash', file).stdout, /\nOpen, so checked as a surface: foil\n/);
});

test('parts of one name can be told apart', () => {
  fs.mkdirSync('old');
  const names = (...args) => clash(...args).parts.map(({name}) => name);
  assert.deepEqual(names('nut.obj', write_mesh('old/nut.obj', box()), './lid.obj'),
    ['lid.obj', 'nut.obj', 'old/nut.obj']);
  assert.deepEqual(listed(clash('nut.obj', 'nut.obj')), ['duplicate nut.obj nut.obj (2)']);
  const left = write_objects('left.obj', {nut: parts.nut, lid: parts.lid});
  const right = write_objects('right.obj', {nut: parts.nut, peg: parts.peg});
  assert.deepEqual(names(left, right), ['left.obj:nut', 'lid', 'peg', 'right.obj:nut']);
  assert.deepEqual(names(`${process.cwd()}/${left}`, `${process.cwd()}/${right}`),
    names(left, right));
  assert.deepEqual(names(write_mesh('[a,b].obj', box())), ['[a,b].obj']);
  const odd = shell(String.raw`cp nut.obj $'\xfe.obj'; cp nut.obj $'\xff.obj'
    graze clash $'\xfe.obj' $'\xff.obj' --json`);
  assert.deepEqual(listed(JSON.parse(odd.stdout)), ['duplicate \ufffd.obj \ufffd.obj (2)']);
});

test('names stay text in the table and in CSV', () => {
  const shape = {type: 'sphere', radius: 1};
  const names = ['=1+1', 'a,"b"\n\x1b[2J'];
  const file = write_scene({bodies: names.map((name, i) =>
    ({name, shape, pose: {position: [2 * i, 0, 0]}}))});
  assert.deepEqual(clash(file).parts.map(({name}) => name), names);
  assert.match(graze('clash', file, '--csv', 'pairs.csv').stdout, /=1\+1 +a,"b"\\x0a\\x1b\[2J/);
  assert.equal(fs.readFileSync('pairs.csv', 'utf8'),
    'a,b,verdict,distance,x,y,z,interference\n' +
    '\'=1+1,"a,""b""\\x0a\\x1b[2J",touching,0,1,0,0,0\n');
});

test('a column is as wide as its names look', () => {
  const bodies = ['шайба', '齿轮'].map((name) => ({name, shape: {type: 'sphere', radius: 1}}));
  assert.match(graze('clash', write_scene({bodies})).stdout,
    / a {6}b {5}interference.*\n.* шайба {2}齿轮 /);
});

test('a scene gives a part for each body, and its closed meshes are solid', () => {
  fs.mkdirSync('cell');
  const file = write_scene({
    version: 1, gravity: [0, 0, -1], time_step: 0.01, sleeping: false,
    shapes: {crate: {type: 'mesh', file: '../lid.obj', scale: 2}},
    bodies: [
      {name: 'floor', shape: {type: 'halfspace', normal: [0, 0, 1], offset: 2}, motion: 'static'},
      {name: 'crate', shape: 'crate', motion: 'kinematic', velocity: [1, 0, 0], density: 5},
      {name: 'crate', shape: 'crate', pose: {position: [5, 0, -0.5]}, mass: 2, friction: 0},
      {shape: {type: 'sphere', radius: 0.5}, pose: {position: [1, 1, 3]}, restitution: 1,
        angular_velocity: [0, 0, 1]}],
  }, 'cell/scene.JSON');
  assert.deepEqual(listed(clash(file)),
    ['contained bodies[3] crate', 'penetrating crate (2) floor', 'touching crate floor']);
  assert_error(graze('clash', file, '--csv', 'lid.obj'), /cannot write lid\.obj/);
});

test('a bad scene is refused with the path of the key and the cause', () => {
  const shape = {type: 'sphere', radius: 1};
  const with_body = (keys) => ({bodies: [{shape}, {shape, ...keys}]});
  for (const [scene, pattern] of [
    [{version: 2, joints: []}, /version: the scene is of version 2/],
    [{version: '1'}, /version: expected a number/],
    [{bodies: [], gravitation: 1}, /gravitation: unknown key/],
    [{}, /bodies: the key is missing/],
    [{bodies: []}, /no bodies/],
    [{bodies: [], gravity: [0, 1]}, /gravity: expected a list of 3/],
    [{bodies: [], time_step: 0}, /time_step: expected a number above 0/],
    [{bodies: [], sleeping: 1}, /sleeping: expected true or false/],
    [{bodies: [], shapes: {unused: {type: 'blob'}}}, /shapes\.unused\.type: expected box/],
    [with_body({colour: 1}), /bodies\[1\]\.colour: unknown key/],
    [with_body({name: 1}), /bodies\[1\]\.name: expected a string/],
    [with_body({shape: 'gear'}), /bodies\[1\]\.shape: there is no "gear" in shapes/],
    [with_body({shape: {type: 'mesh', file: 'gone.obj'}}), /bodies\[1\]\.shape\.file: .*gone\.obj/],
    [with_body({pose: {quaternion: [0, 0, 0, 0]}}), /bodies\[1\]\.pose\.quaternion/],
    [with_body({motion: 'still'}), /motion: expected dynamic, kinematic or static/],
    [with_body({mass: 1, density: 1}), /bodies\[1\]: .*not both/],
    [with_body({mass: 0}), /mass: expected a number above 0/],
    [with_body({density: -1}), /density: expected a number above 0/],
    [with_body({friction: -1}), /friction: expected a number of at least 0/],
    [with_body({restitution: 1.5}), /restitution: expected a number from 0 to 1/],
    [with_body({velocity: [0, 0, 1e99]}), /velocity\[2\]: expected a magnitude/],
    [with_body({angular_velocity: 1}), /angular_velocity: expected a list/],
    ['{\n "bodies": [\n  x]}', /bodies\[0\]: not valid JSON at line 3, column 3/],
    ['', /empty/],
  ]) {
    const run = graze('clash', write_scene(scene));
    assert_error(run, pattern);
    assert.match(run.stderr, /^graze: scene\.json: /);
  }
});

test('every unreadable file is named, and nothing is written', () => {
  fs.writeFileSync('torn.obj', 'v 0 0 0\nf 1 2 3\n');
  const run = graze('clash', 'gone.stl', 'base.obj', 'torn.obj', 'gone.json', '--csv', 'no.csv');
  assert.match(run.stderr, /^graze: gone\.stl.*\ngraze: torn\.obj.*\ngraze: gone\.json.*\n$/);
  assert.deepEqual([run.status, run.stdout, fs.existsSync('no.csv')], [2, '', false]);
  assert_error(graze('clash'), /FILE is required/);
  assert_error(graze('clash', 'base.obj', '--tolerance', '-1'), /--tolerance: expected a length/);
  assert_error(graze('clash', 'base.obj', '--clearance', '1mm'), /--clearance: .*1mm/);
});

test('a slow run shows progress on a terminal, and wipes it', () => {
  fs.writeFileSync('slow.txt', JSON.stringify({bodies: [{shape: {type: 'sphere', radius: 1}}]}));
  const feed = 'mkfifo slow.json; { sleep 0.6; cat slow.txt; } > slow.json &';
  const {stdout} = shell(`${feed} script -qec "'$0' clash slow.json" /dev/null < /dev/null`);
  assert.match(stdout, /\rReading files: 0 of 1 \(0%\), \d+ s\r +\r1 part, /);
});
