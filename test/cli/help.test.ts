import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allCommands } from '../support/commands.js';

/** The command lines under "Example:", without the remarks beside them. */
function examplesOf(command) {
  const parts = [];
  command.configureOutput({ writeOut: (text) => parts.push(text) }).outputHelp();
  const [, lines = ''] = parts.join('').split(/^Examples?:\n/m);
  return [...lines.matchAll(/^ {2}(\S+(?: \S+)*)/gm)].map(([, line]) => line);
}

/** Parses a line as its program does, and returns the name of the command that would run. */
function commandCalledBy(line) {
  const [program, ...words] = line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
  const commands = allCommands();
  const called = [];
  for (const [name, command] of commands) {
    command.exitOverride();
    if (command.commands.length === 0) command.action(() => called.push(name));
  }
  commands.get(program).parse(words, { from: 'user' });
  return called[0];
}

test.each([...allCommands()])('the help of `%s` has examples of it, and it accepts each', (name, command) => {
  const examples = examplesOf(command);
  expect(examples).not.toEqual([]);
  for (const example of examples) expect(commandCalledBy(example), example).toMatch(new RegExp(`^${name}( |$)`));
});

const { bin, version } = JSON.parse(readFileSync('package.json', 'utf8'));

test.each(Object.entries(bin))('`%s --version` prints the version of the package', (_, file) => {
  const result = spawnSync(process.execPath, [file, '--version'], { encoding: 'utf8' });
  expect(result).toMatchObject({ status: 0, stdout: `${version}\n` });
});
