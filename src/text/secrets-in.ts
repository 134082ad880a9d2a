import { distinct } from './groups.js'
import { isSecretVariable, KNOWN_TOKEN, MIN_KEY_CHARS, maybeSecretVariable } from './secret-names.js'

/** A word as a shell reads it: in quotes, or up to a space or an operator. */
const VALUE = String.raw`"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<bare>[^\s"';&|<>]+)`
/** `NAME=value`, `--flag=value`, `?query=value` and JSON's `"name": "value"`. It looks ahead, since one may hold another. */
const ASSIGNMENT = new RegExp(String.raw`(?<![\w-])(?<name>[\w-]+)(?:=|["']: ?)(?=${VALUE})`, 'g')
const FLAG = new RegExp(String.raw`(?<![\w-])(?<name>--[\w-]+)\s+(?!-)(?=${VALUE})`, 'g')
const HEADER = /\b(?:authorization:\s*(?:[a-z]+\s+)?|bearer\s+|[\w-]*(?:api-?key|-token):\s*)([^\s"']+)/gi
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@"']+)@/g
const LOGIN = /(?:\s(?:-u|--user)(?<=\bcurl\b.*)[ =]["']?[^\s:]*:|\bsshpass -p ?["']?)([^\s"']+)/g
/** The shell fills these in, or a program reads the file, so the protocol holds no secret. */
const STANDS_FOR_ONE = /^\$|\$[({]|`|^[.~]?\/\S*$|^\{\w+\}$/

/** The keys, tokens and passwords that a command line spells out, also inside a script for `sh -c`. */
export function secretsIn(command: string[]): string[] {
  const line = command.join(' ')
  // A word of its own needs no quotes around a value with spaces.
  const whole = command.flatMap((word, at) => {
    const [, name = '', value = ''] = /^([\w-]+)=(.*)$/s.exec(word) ?? []
    const flag = command[at - 1] ?? ''
    // The rest of a script that starts by setting a variable is what a signer must read.
    if (/^-[a-z]*c$/.test(flag)) return []
    return namesSecret(name, value)
      ? value
      : flag.startsWith('--') && namesSecret(flag, word) && !word.startsWith('-')
        ? word
        : []
  })
  const named = [...line.matchAll(ASSIGNMENT), ...line.matchAll(FLAG)].flatMap(({ groups: found = {} }) => {
    const value = found.double ?? found.single ?? found.bare ?? ''
    return namesSecret(found.name ?? '', value) ? value : []
  })
  const shaped = [HEADER, URL_PASSWORD, LOGIN, new RegExp(String.raw`(?<![\w+/-])(${KNOWN_TOKEN})`, 'g')].flatMap(
    (pattern) => [...line.matchAll(pattern)].map(([, secret = '']) => secret),
  )
  return distinct([...whole, ...named, ...shaped]).filter(
    (secret) => secret.length >= MIN_KEY_CHARS && !STANDS_FOR_ONE.test(secret),
  )
}

function namesSecret(name: string, value: string): boolean {
  if (isSecretVariable(name) || /^(--)?(token|passwd)$|^PGPASSWORD$/i.test(name)) return true
  // `FIRST_PASS=true` and `SORT_KEY=100` are settings.
  return maybeSecretVariable(name) && value.length >= 6 && !/^[\d.]+$/.test(value)
}
