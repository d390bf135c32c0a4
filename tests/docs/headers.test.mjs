// Every public name has a `///` comment in its header: above it, or as `///<` beside it. Overloads
// may share the first one's, and copying, moving and destroying need none. The scan relies on
// clang-format's layout, in which each declaration starts a line.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

const count = (text, character) => text.split(character).length - 1;
const is_closed = (code) => ['()', '{}'].every(([l, r]) => count(code, l) === count(code, r));

/** The code without its template heads, constraints, macros and template arguments. */
function bare(code) {
  let text = code.replace(/\bGRAZE_\w+|\[\[.*?\]\]|\brequires ?\(.*?\)/g, '');
  while (/<[^<>]*>/.test(text)) text = text.replace(/<[^<>]*>/g, '');
  return text.replace(/^ *template */, '').trim();
}

const scope_head = /^(namespace|class|struct|enum(?: class)?) +([\w:]+)[^(]*\{$/;

/** The name that a declaration declares, or null if it needs no comment. */
function declared_name(code, scope) {
  const text = bare(code);
  if (/^(static_assert|(class|struct) \w+;|friend (class|struct) )/.test(text)) return null;
  const head = /^(?:class|struct|enum(?: class)?) +(\w+)/.exec(text);
  const operator = /\b(operator\W+?)\(/.exec(code);
  const name = (head ?? operator ?? /([~\w:]+) *[(={;,]/.exec(`${text};`))[1];
  const copies = name === scope.name && new RegExp(`\\((const )?${name}&`).test(text);
  const is_special = copies || name.startsWith('~') || name === 'operator=';
  return is_special || name.includes('::') ? null : name;
}

function undocumented_names(source) {
  const missing = [];
  const scopes = [{is_visible: true, is_public: true, documented: new Set()}];
  let code = '', has_comment = false;
  for (const line of source.split('\n')) {
    const scope = scopes.at(-1);
    if (line.includes('///')) has_comment = true;
    code = `${code} ${line.replace(/\/\/.*|^#.*/, '')}`.trim();
    const text = bare(code);
    const opened = scope_head.exec(text);
    if (code === '') {
      if (line.trim() === '') has_comment = false;
      continue;
    }
    if (/^(public|protected|private):$/.test(code)) {
      scope.is_public = code === 'public:';
    } else if (/^\};?$/.test(code)) {
      scopes.pop();
    } else if (opened || (is_closed(code) && (scope.is_enum || /[;}]$/.test(code)))) {
      const is_visible = scope.is_visible && scope.is_public;
      const name = is_visible && !/^namespace /.test(text) && declared_name(code, scope);
      if (name && has_comment) scope.documented.add(name);
      if (name && !scope.documented.has(name)) missing.push(name);
      if (opened) {
        scopes.push({
          name: opened[2],
          is_visible: is_visible && !opened[2].endsWith('detail'),
          is_public: opened[1] !== 'class',
          is_enum: opened[1].startsWith('enum'),
          documented: new Set()
        });
      }
    } else {
      continue;
    }
    code = '';
    has_comment = false;
  }
  assert.deepEqual({code, depth: scopes.length}, {code: '', depth: 1}, 'the scan lost its place');
  return missing;
}

test('the scan finds each kind of name that lacks a comment', () => {
  assert.deepEqual(undocumented_names(`
    namespace graze {
    namespace detail {
    int hidden();
    }
    enum class Kind {
      told,  ///< Has one.
      last
    };
    /// Has one.
    template <class T = int>
    class Thing {
     public:
      Thing(const Thing&) = default;
      explicit Thing(int size);
      /// Has one.
      int get() const;
      int get(int index) const;
      std::vector<int> list(int first,
                            int count = {}) const {
        return {};
      }
      // Not for the reader.
      Vec3 field{0, 0, 1};
      using Alias = int;

     private:
      int secret_;
    };
    }`), ['Kind', 'last', 'Thing', 'list', 'field', 'Alias']);
});

test('every public name is documented in its header', () => {
  const folder = path.join(process.env.GRAZE_SOURCE_DIR, 'include', 'graze');
  const headers = fs.readdirSync(folder).filter((name) => name.endsWith('.hpp'));
  assert.ok(headers.includes('scene.hpp'));
  assert.deepEqual(headers.flatMap((header) =>
    undocumented_names(fs.readFileSync(path.join(folder, header), 'utf8')).map(
      (name) => `${header}: ${name}`)), []);
});
