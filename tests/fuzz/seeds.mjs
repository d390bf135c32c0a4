// Usage: node seeds.mjs FOLDER
// Writes FOLDER/seeds/TARGET/* and FOLDER/TARGET.dict for each target, and the mesh that the JSON
// seeds name.

import {execFileSync} from 'node:child_process';
import fs from 'node:fs';

import {box, write_mesh, write_objects, write_stl} from '../support/meshes.mjs';

fs.mkdirSync(process.argv[2], {recursive: true});
process.chdir(process.argv[2]);

const numbers = ['0', '-1', '1e60', '1e-320', '1e999', 'nan', '2147483648', '4294967295'];
const marks = ['\r\n', '\xef\xbb\xbf', '\xff\xfe', '\xfe\xff', '\x1a', '#'];

function write_target(target, words, seeds) {
  const escaped = (word) => Buffer.from(word, 'latin1').toString('hex').replace(/../g, '\\x$&');
  fs.writeFileSync(`${target}.dict`, words.map((word) => `"${escaped(word)}"\n`).join(''));
  fs.mkdirSync(`seeds/${target}`, {recursive: true});
  seeds.forEach((seed, i) => fs.writeFileSync(`seeds/${target}/${i}`, seed));
}

/** Four bytes for each value, as `Buffer`'s method `write<type>` has them. */
function packed(type, values) {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, i) => bytes[`write${type}`](value, 4 * i));
  return bytes;
}

const joined = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
const lines = (rows, start = '') => rows.map((row) => `${start}${row.join(' ')}\n`).join('');
const words_of = (text) => [...text.split(/\s+/), ...numbers, ...marks];

// A square with a hole, which a bridge joins to it, and a triangle.
const corners = [[0, 0], [6, 0], [6, 6], [0, 6], [2, 2], [2, 4], [4, 4], [4, 2]]
  .map((corner) => [...corner, 0]);
const faces = [[0, 1, 2, 3, 0, 4, 5, 6, 7, 4], [4, 7, 6]];
const counted_faces = faces.map((face) => [face.length, ...face]);
const cube = box();

write_target('obj', words_of('v vn vt f fo o g l / // \\\n usemtl'), [
  fs.readFileSync(write_objects('part.obj', {nut: cube, bolt: cube})),
  lines(corners, 'v ') + lines(faces.map((face) => face.map((i) => `${i + 1}/1/1`)), 'g a\nf '),
]);

const facet = (face) => 'facet normal 0 0 1\nouter loop\n' +
  `${lines(face.map((i) => corners[i]), 'vertex ')}endloop\nendfacet\n`;
write_target('stl', words_of('solid facet normal outer loop vertex endloop endfacet endsolid end'),
  [`solid plate\n${faces.map(facet).join('')}endsolid\n`,
    fs.readFileSync(write_stl('part.stl', cube))]);

const ply_header = (format, face = 'face') => `ply\nformat ${format} 1.0\nelement vertex 8\n` +
  `${lines([['x'], ['y'], ['z']], 'property float ')}element ${face} 2\n` +
  'property list int int vertex_indices\nend_header\n';
const binary_body = (order, rows) =>
  joined(packed(`Float${order}`, corners.flat()), packed(`Int32${order}`, rows.flat()));
write_target('ply', words_of(`element property list comment vertex_index tristrips char uchar short
  ushort uint double int64 uint64`), [
  ply_header('ascii') + lines(corners) + lines(counted_faces),
  ply_header('ascii', 'tristrips') + lines(corners) + lines(counted_faces),
  joined(ply_header('binary_little_endian'), binary_body('LE', counted_faces)),
  joined(ply_header('binary_big_endian'), binary_body('BE', counted_faces)),
]);

write_target('off', words_of('OFF COFF NOFF STOFF 4OFF nOFF BINARY'), [
  `OFF\n8 2 0\n${lines(corners)}${lines(counted_faces)}`,
  joined('OFF BINARY\n', packed('Int32BE', [8, 2, 0]),
    binary_body('BE', counted_faces.map((face) => [...face, 0]))),
  joined('OFF BINARY\n', packed('Int32LE', [8, 2, 0]), binary_body('LE', counted_faces)),
]);

const floats = (values) => packed('FloatLE', values);
const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** A document and its buffer, as `read_loose_gltf` takes them. Each view has one accessor. */
function loose_gltf(views, primitive, members) {
  let byteLength = 0;
  const bufferViews = views.map(([bytes]) => {
    byteLength += bytes.length;
    return {buffer: 0, byteOffset: byteLength - bytes.length, byteLength: bytes.length};
  });
  const accessors = views.map(([, type, count, more], bufferView) =>
    ({bufferView, componentType: 5126, type, count, ...more}));
  const text = JSON.stringify({
    asset: {version: '2.0'}, scenes: [{nodes: [0]}], nodes: [{mesh: 0}],
    meshes: [{primitives: [primitive]}], accessors, bufferViews, buffers: [{byteLength}],
    ...members,
  });
  return joined(text, '\0', ...views.map(([bytes]) => bytes));
}

/** The cube as gltfpack writes it with these options. */
function gltfpack(...options) {
  execFileSync('gltfpack', ['-i', write_mesh('cube.obj', cube), '-o', 'cube.glb', ...options]);
  return fs.readFileSync('cube.glb');
}

function loosened(glb) {
  const text_end = 20 + glb.readUInt32LE(12);
  return joined(glb.subarray(20, text_end), '\0', glb.subarray(text_end + 8));
}

const wedge = [floats([1, 0, 0, 0, 1, 0, 0, 0, 1]), 'VEC3', 3];
const attributes = {POSITION: 0};
const four_bytes = (byte) => [Buffer.alloc(12, byte), 'VEC4', 3, {componentType: 5121}];
const gltf_seeds = [gltfpack(), loosened(gltfpack()), loosened(gltfpack('-cc'))];
execFileSync('draco_encoder', ['-i', 'cube.obj', '-o', 'cube.drc']);
gltf_seeds.push(
  loose_gltf([[fs.readFileSync('cube.drc'), 'VEC3', 8, {bufferView: undefined}]],
    {attributes, extensions: {KHR_draco_mesh_compression: {bufferView: 0, attributes}}}),
  loose_gltf([wedge, four_bytes(0), four_bytes(1), [floats(identity), 'MAT4', 1]],
    {attributes: {POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2}, targets: [attributes]},
    {nodes: [{mesh: 0, skin: 0, weights: [1], children: [1]}, {matrix: identity}],
      skins: [{joints: [1], inverseBindMatrices: 3}]}),
  loose_gltf([[...wedge, {sparse: {count: 1, indices: {bufferView: 1, componentType: 5121},
    values: {bufferView: 0}}}], four_bytes(1)], {attributes, mode: 5},
  {nodes: [{mesh: 0, scale: [1, 2, -1],
    extensions: {EXT_mesh_gpu_instancing: {attributes: {TRANSLATION: 0, ROTATION: 1}}}}]}),
  loose_gltf([wedge], {attributes}, {buffers: [
    {byteLength: 36, uri: `data:application/gltf-buffer;base64,${wedge[0].toString('base64')}`}]}));
write_target('gltf', [...new Set(gltf_seeds.join('').match(/"\w+":?/g)),
  ...words_of('null true [] {} 5120 5122 5125 INDICES QUATERNION EXPONENTIAL')], gltf_seeds);

function write_xml_target(target, words, seeds) {
  const names = new Set(seeds.join('').match(/<\/?[\w:]+| [\w:]+="/g));
  const markup = '0,5 /> <!-- --> <![CDATA[ ]]> &#0;';
  write_target(target, [...names, ...words_of(`${words} ${markup}`)], seeds);
}

const collada = (kind, lists) => `<COLLADA><asset><unit meter="2"/><up_axis>Z_UP</up_axis></asset>
<geometry id="g"><mesh><source id="s"><float_array id="a" count="24">${lines(corners)}</float_array>
<technique_common><accessor source="#a" count="8" stride="3"><param name="X"/><param name="Y"/>
<param name="Z"/></accessor></technique_common></source><vertices><input semantic="POSITION"
source="#s"/></vertices><${kind} count="1"><input semantic="VERTEX" offset="0"/>${lists}</${kind}>
</mesh></geometry><controller id="c"><skin source="#g"><bind_shape_matrix>${identity.join(' ')}
</bind_shape_matrix></skin></controller><node id="n"><asset><up_axis>X_UP</up_axis></asset>
<rotate>0 0 1 90</rotate><instance_controller url="#c"/></node><library_visual_scenes><visual_scene>
<node name="top"><scale>1 1 -1</scale><instance_node url="#n"/><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes></COLLADA>`;
write_xml_target('collada', 'translate matrix lookat morph trifans int_array', [
  collada('polygons', '<ph><p>0 1 2 3</p><h>4 5 6</h><h>7 6 4</h></ph>'),
  collada('polylist', `<vcount>10</vcount><p>${faces[0].join(' ')}</p>`),
  ...['triangles', 'tristrips'].map((kind) => collada(kind, '<p>0 1 2</p>')),
]);

const mesh_object = `<object id="1" name="a"><mesh><vertices>${
  corners.slice(0, 3).map(([x, y]) => `<vertex x="${x}" y="${y}" z="0"/>`).join('')
}</vertices><triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="2" v2="1" v3="0"/></triangles>
</mesh></object>`;
const package_files = [
  '<Relationships><Relationship Target="/a.model" Type="/3dmodel"/></Relationships>',
  `<model unit="inch" xmlns:p="/production/" requiredextensions="p"><resources>${mesh_object}
<object id="2"><components><component objectid="1" transform="0 1 0 1 0 0 0 0 1 5 0 0"/>
<component objectid="1" p:path="/b.model"/></components></object></resources>
<build><item objectid="2"/></build></model>`,
  `<model><resources>${mesh_object}</resources></model>`,
  `<config><object id="1"><part id="3" subtype="modifier_part"/><volume firstid="0" lastid="0">
<metadata key="volume_type" value="NegativeVolume"/></volume></object></config>`,
];
fs.mkdirSync('package/_rels', {recursive: true});
['_rels/.rels', 'a.model', 'b.model']
  .forEach((name, i) => fs.writeFileSync(`package/${name}`, package_files[i]));
write_xml_target('3mf', 'beamlattice micron %20',
  [package_files.join('\0'), execFileSync('zip', ['-qr', '-', '.'], {cwd: 'package'})]);

const pcd_start = 'VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 8\n' +
  'HEIGHT 1\nPOINTS 8\nDATA ';
const corner_bytes = packed('FloatLE', corners.flat());
// Plain bytes, and then a run that repeats the last of them.
const lzf_bytes = joined([31], corner_bytes.subarray(0, 32), [0xe0, 55, 0]);
write_target('pcd', words_of('COLUMNS VIEWPOINT I U _ 8 rgb ascii binary binary_compressed'), [
  `${pcd_start}ascii\n${lines(corners)}`, joined(`${pcd_start}binary\n`, corner_bytes),
  joined(`${pcd_start}binary_compressed\n`, packed('UInt32LE', [36, 96]), lzf_bytes)]);
write_target('xyz', words_of(', ; " // x y z'),
  [lines(corners), `8\n${lines(corners)}`, '//X;Y;Z;i\n1,5;2;3;4\n', '"x","y","z"\n1,2,3\n']);
const cloud_start = (format) => `ply\nformat ${format} 1.0\nelement vertex 8\n` +
  `${lines([['x'], ['y'], ['z']], 'property float ')}end_header\n`;
write_target('ply_points', words_of('element face property list uchar double binary_big_endian'), [
  cloud_start('ascii') + lines(corners),
  joined(cloud_start('binary_little_endian'), corner_bytes)]);
const map_start = (kind) => `# Octomap OcTree ${kind}file\nid OcTree\nsize 4\nres 0.1\ndata\n`;
write_target('octomap', words_of('ColorOcTree OcTreeStamped size res data'), [
  joined(map_start('binary '), [3, 0, 6, 0]),
  joined(map_start(''), ...[1, 3, 0, 0].flatMap((mask) => [packed('FloatLE', [2]), [mask]]))]);

const shapes = [
  {type: 'box', size: [1, 2, 3]},
  {type: 'sphere', radius: 1},
  ...['capsule', 'cylinder', 'cone'].map((type) => ({type, radius: 1, length: 2})),
  {type: 'ellipsoid', radii: [1, 2, 3]},
  {type: 'convex', vertices: cube.vertices},
  {type: 'halfspace', normal: [0, 0, 1], offset: 0},
  {type: 'mesh', ...cube, solid: true},
  {type: 'mesh', file: write_mesh('part.obj', cube), scale: [1, 2, -1], box_type: 'aabb'},
  {type: 'compound', parts: [{shape: {type: 'sphere', radius: 1}, pose: {position: [1, 0, 0]}},
    {shape: {type: 'compound', parts: [{shape: {type: 'mesh', file: 'part.obj'}}]}}]},
  {type: 'points', vertices: [...cube.vertices, null], radius: 0.5},
  {type: 'voxels', size: 0.5, cells: [[0, 0, 0], [1, 0, 0], [-2, 0, 2, 2]]},
  {type: 'heightfield', size: [4, 2], heights: [[0, 1, null], [1, 0, 2], [0, 0, 1]]},
];
const pose = {position: [0, 0.5, 1], quaternion: [1, 0, 0, 1]};
const still = {rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]};
const queries = ['intersects', 'distance', 'signed_distance', 'contacts', 'time_of_impact'];

function write_json_target(target, values) {
  const seeds = values.map((value) => JSON.stringify(value));
  const words = new Set(seeds.join('').match(/"\w+":?/g));
  write_target(target, [...words, ...words_of('null true false [] {} \\u0000 \\ud800')], seeds);
}

write_json_target('query_json', shapes.flatMap((shape, id) => queries.map((query, k) => ({
  id, query, ...(query === 'contacts' && {margin: 0.1}),
  a: {shape, pose: still},
  b: {shape: shapes[(id + k) % shapes.length], pose,
    ...(query === 'time_of_impact' && {end_pose: still})},
}))));

const joint_types = ['fixed', 'hinge', 'slider', 'ball', 'distance'];
const joints_of = (type) => [
  {name: 'j', type, a: 'base', b: 1, anchor: [0, 0, 1], axis: [1, 0, 0], collide: true,
    break_force: 900, break_torque: 90, ...(type !== 'fixed' && {limits: [0, 2], friction: 1}),
    ...(type === 'distance' && {anchor_b: [0, 1, 1]}),
    ...(type === 'hinge' && {follows: {joint: 'motor', ratio: -2, offset: 0}})},
  {name: 'motor', type: 'slider', b: 'hub', frames: {a: pose, b: pose}, limits: [null, 3],
    drive: {position: 1, velocity: 1, stiffness: 9, damping: 2, max_force: 5},
    keyframes: [{time: 0.01, position: 2, ramp: true}, {time: 0.015, velocity: 0}]},
];

write_json_target('scene_json', shapes.map((shape, i) => ({
  version: 1, gravity: [0, 0, -9], time_step: 0.01, sleeping: true, substeps: 2,
  allowed_overlap: 0.01, joints: i % 4 ? joints_of(joint_types[i % 5]) : [],
  pairs: [{a: 0, b: 'hub', ignore: true}, {a: 0, b: 1, material: {stiffness: 900, damping: 1}}],
  shapes: {s: shape, c: {type: 'compound', parts: [{shape: 's', pose}]}},
  bodies: [
    {name: 'base', shape: i % 3 ? 's' : 'c', motion: i % 2 ? 'static' : 'kinematic', friction: 1,
      surface_velocity: [1, 0, 0], sensor: i === 4, contact_stiffness: 900, contact_damping: 1,
      keyframes: i % 2 ? [] : [{time: 0.015, velocity: [0, 1, 0], ramp: true}]},
    {shape: shapes[(i + 8) % 9], pose, ...(i % 3 ? {mass: 2} : {density: 9}), restitution: 0.5,
      velocity: [0, 0, -1], angular_velocity: [1, 0, 0], center_of_mass: [0, 0, 0.1],
      inertia: still.rotation, linear_damping: 1, angular_damping: 1, group: 1, mask: 3, id: 4,
      force: [1, 0, 0], torque: [0, 1, 0], rolling_friction: 0.1, spinning_friction: 0.1},
    {name: 'hub', mass: 1, inertia: still.rotation},
  ],
})));

// Any bytes decode to a pair of shapes.
let state = 1;
const next_byte = () => (state = state * 48271 % 2147483647) & 255;
write_target('queries', ['\0\0\0\0'],
  Array.from({length: 200}, () => Buffer.from(Array.from({length: 160}, next_byte))));
