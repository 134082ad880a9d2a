import type { Protocol } from '../core/protocol.js'
import { distinct } from '../text/groups.js'
import { commandsOf } from './commands.js'

/** A word of a protocol that may be a path. One that is `certain` is meant as one, whether or not it is on this disk. */
export type Mention = { name: string; certain: boolean }

const RELATIVE = /^\.{1,2}\/\S+$/
const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|awk|jinja|gguf)$/
/** What a program writes changes with every run, so a pin on it would refuse the next. */
const WRITES =
  /^(>+|tee|touch|-o|--?(\w+[-_])*(out|output|log|pid|save|export)(file|[-_]\w+)*)$|_(LOG|OUT|OUTPUT)(_\w+)?$/
const WRITTEN = /\.(log|pid|lock|sock)$|^\/(dev|proc|sys)\/|\{port\}|^\.+\/?$|^\/?$/
const SHELL_WORD = /"([^"]*)"|'([^']*)'|>+|[^\s;&|<>()=,"'`]+/g

/** The user's own texts that a run sends: prompts, traces, scenarios, corpora and tasks. */
export function textsOf({ points, passes = [] }: Protocol): string[] {
  const names = [
    ...points.flatMap(({ promptFile, scenario = '', load }) => [
      promptFile,
      load?.trace,
      isOwnScenario(scenario) && scenario,
    ]),
    ...passes.map((pass) => (pass.kind === 'task' ? pass.file : pass.corpus)),
  ]
  return distinct(names.flatMap((name) => name || []))
}

export function isOwnScenario(name: string): boolean {
  return /[./]/.test(name)
}

/** The programs that are named by a path, and the words of commands, `args` and `env` that may name a file to read. */
export function mentionsOf(protocol: Protocol): Mention[] {
  return [
    ...commandsOf(protocol).flatMap(({ command }) => mentionsInCommand(command)),
    ...protocol.arms.flatMap(({ args, env }) =>
      read([...args, ...Object.entries(env).map((pair) => pair.join('='))]).flatMap(mentionsIn),
    ),
  ].filter(({ name }) => !WRITTEN.test(name))
}

export function mentionsInCommand(command: string[]): Mention[] {
  return [
    ...command.slice(0, 1).flatMap((name) => (name.includes('/') ? { name, certain: true } : [])),
    ...read(command).slice(1).flatMap(mentionsIn),
  ]
}

/** The value of each word, such as that of `--flag=value`; but nothing in place of one that is written to. */
function read(words: string[]): string[] {
  return words.map((word, at) => {
    const [, name = words[at - 1] ?? '', value = word] = /^([\w-]+)=(.*)$/s.exec(word) ?? []
    return WRITES.test(name) ? '' : value
  })
}

/** Within a script, as after `sh -c`, only what looks like a path is taken for one. It starts where `cd` last led. */
function mentionsIn(word: string): Mention[] {
  const parts = read([...word.matchAll(SHELL_WORD)].map(([whole, double, single]) => double ?? single ?? whole))
  let folder = ''
  const inner = parts.flatMap((part, at): Mention[] => {
    const name = folder && !/^[/~$]/.test(part) ? `${folder}/${part}` : part
    if (parts[at - 1] === 'cd') folder = name
    else if (/[./]/.test(part)) return [{ name, certain: RELATIVE.test(part) || (folder !== '' && SCRIPT.test(part)) }]
    return []
  })
  return inner.some(({ name }) => name === word) ? inner : [{ name: word, certain: false }, ...inner]
}
