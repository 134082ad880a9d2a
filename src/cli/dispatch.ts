import yargs, { type Argv } from 'yargs'
import { tareVersion } from '../lab/version.js'
import { messageOf, TareError } from '../model/error.js'
import { toPublicJson } from '../model/json.js'
import type { Command, Reply, Session } from './command.js'
import { EXIT_STATUS } from './exit-status.js'
import { terminalSession } from './session.js'

/** Parses the arguments, runs one command, prints its reply and returns the exit status. */
export async function dispatch(commands: Command[], argv: string[]): Promise<number> {
  const session = terminalSession()
  let status = 0
  try {
    const parser = baseParser(argv)
    for (const command of commands) {
      parser.command(
        command.usage,
        command.summary,
        (own) => command.options(own).example(command.examples),
        async (args) => {
          const json = args.json === true
          const reply = await command.run({ ...args, json }, session)
          print(reply, json)
          status = reply.status ?? 0
        },
      )
    }
    await parser.completion('completion', 'Print a script for bash or zsh completion').parseAsync()
    return status
  } catch (error) {
    return fail(error, argv.includes('--json'), session)
  }
}

function baseParser(argv: string[]): Argv {
  return yargs(argv)
    .scriptName('tare')
    .usage('A controlled experiment lab for local LLM inference.\n\nUsage: tare <command> [options]')
    .locale('en')
    .option('json', { type: 'boolean', describe: 'Print one JSON document to stdout' })
    .parserConfiguration({ 'parse-positional-numbers': false })
    .version(tareVersion())
    .alias('h', 'help')
    .demandCommand(1, 'Name a command, such as `tare demo`')
    .recommendCommands()
    .strict()
    .wrap(Math.min(110, process.stdout.columns || 110))
    .exitProcess(false)
    .fail((message, error) => {
      if (error && error.name !== 'YError') throw error
      throw new TareError('input', `${message.replace(/([^.?])$/, '$1.')} See \`tare --help\`.`)
    })
}

function print(reply: Reply, json: boolean): void {
  const text = json ? JSON.stringify(toPublicJson(reply.json), null, 2) : reply.text
  if (text !== '') process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
}

function fail(error: unknown, json: boolean, session: Session): number {
  const known = error instanceof TareError ? error : explainUnexpected(error)
  session.note(`tare: ${known.message}`)
  if (process.env.TARE_DEBUG && error instanceof Error) session.note(error.stack ?? '')
  if (json) print({ json: { error: { kind: known.kind, message: known.message } }, text: '' }, true)
  return EXIT_STATUS[known.kind]
}

function explainUnexpected(error: unknown): TareError {
  if (error instanceof Error && error.name === 'AbortError') return new TareError('interrupted', 'Interrupted.')
  if (error instanceof Error && 'path' in error) {
    return new TareError('input', `${error.message}. Check the path and its permissions.`)
  }
  return new TareError('unfinished', `Unexpected error: ${messageOf(error)}. Set TARE_DEBUG=1 to see where it arose.`)
}
