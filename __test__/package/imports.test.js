const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT } = require('../support/commands');

/** A `require`, a type's `import()` in JSDoc, or the `from` of a declaration file. */
const IMPORT = /(?:require\(|import\(|from )'(\.[^']+)'/g;

/** For each file under `js/`, those that it imports. `wire.d.ts` goes by the name `wire.js`. */
function readImports() {
  const folder = path.join(ROOT, 'js');
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => /\.[jt]s$/.test(file));
  return new Map(
    files.map((file) => {
      const found = fs.readFileSync(path.join(folder, file), 'utf8').matchAll(IMPORT);
      const imports = Array.from(found, ([, target]) => path.join(path.dirname(file), target));
      return [file.replace(/\.d\.ts$/, '.js'), new Set(imports)];
    }),
  );
}

function findCircles(imports) {
  const circles = [];
  const visited = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of imports.get(file) ?? []) visit(target, [...trail, file]);
  }
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

test('no files import each other, not even for a type', () => {
  const imports = readImports();
  assert.deepEqual(findCircles(imports), []);

  imports.get(path.join('core', 'checks.js')).add(path.join('tool', 'shell.js'));
  assert.notDeepEqual(findCircles(imports), []);
});
