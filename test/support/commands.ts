import { genProgram } from '../../cli/gen/program.js';
import { commandsOf } from '../../cli/run.js';
import { twinsmithProgram } from '../../cli/twinsmith/program.js';

/** Every command of both programs, newly built, by the words that call it. */
export function allCommands() {
  const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
  const commands = [genProgram(), twinsmithProgram()].flatMap(commandsOf);
  return new Map(commands.map((command) => [nameOf(command), command]));
}
