import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

// As built, since a user's generator sees the runtime's typings and not its sources.
const require = createRequire(import.meta.url);
const { layoutOf } = require('../../dist/generator/layout.js');
const { compilePackage } = require('../../dist/generator/publish/compile-package.js');

test("a package's typings name the runtime's types by the package, and not by a path on this machine", () => {
  const { files, faults } = compilePackage(layoutOf('slack', '.'));
  expect(faults).toEqual([]);
  const imports = [...files.values()].flatMap((text) => String(text).match(/import\("[^"]*runtime[^"]*"\)/g) ?? []);
  expect(new Set(imports)).toEqual(new Set(['import("twinsmith/runtime")']));
});
