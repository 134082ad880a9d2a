import { FINDINGS } from '../core/finding.js'
import { METRICS } from '../core/metric.js'
import { ENGINE_NAMES } from '../core/protocol.js'
import { redact } from '../text/redact.js'

/** What must not be published. `folders` names those that no pattern could find the end of, for their spaces. */
export type Privacy = { secrets: string[]; users: string[]; hosts: string[]; folders: string[] }

export const FOLDERS_ONLY: Privacy = { secrets: [], users: [], hosts: [], folders: [] }

const HOME_FOLDER = /(?:(?<=\.\.)|(?<![\w.])(?:[A-Za-z]:)?)[/\\]+(?:home|Users)[/\\]+[^\s/\\"'`,;:)\]}]+/g
const QUOTED_PATH = /(["'`])(?:\/|[A-Za-z]:\\)[^"'`\n]*[/\\](?=[^"'`\n/\\]*\1)/g
/** Starts where no word, address or relative path goes on, and ends at its last separator. */
const BARE_PATH =
  /(?:file:\/\/|(?<=(?:^|\s)-[A-Z])|(?<![\p{L}\p{N}_./\\<*\]}…-]))(?:~[\w.-]*|[A-Za-z]:)?(?:(?:\/|\\\\?)[^\s/\\"'`,;:<>|()[\]{}]+)+(?:\/|\\\\?)/gu
/** As a shell spells it: `/srv/My\ Models/`. Within double quotes, YAML and JSON double the backslash. */
const ESCAPED_PATH = /(?<![\w./])~?(?:\/(?:\\{1,2} |[^\s/\\"'`])+)+\//g
const HTTP_ROUTE = /^["'`]?\/(?:v\d|api)\//
/** A subreddit, and figures such as `~40/50/60`, which only look like paths. */
const NO_PATH = /^["'`]?\/r\/|^(~\d[\d.]*[a-z%]{0,2})?(\/\d[\d.]*[a-z%]{0,2})+\/$/
const ESCAPED_TEXT = /^\\(?!\\)/
const URL_PASSWORD = /(?<=:\/\/)[^\s/@]+@/g

/** Accounts and machines that everybody has. They name nobody, and are words as well. */
const COMMON_NAMES =
  'root admin user test guest node runner ubuntu debian linux localhost server studio mini local home'
const VOCABULARY = new Set(JSON.stringify([COMMON_NAMES, ENGINE_NAMES, METRICS, FINDINGS]).toLowerCase().split(/\W+/))

/** Makes a text fit to publish: secrets, absolute folders, and user and host names are replaced. File names stay. */
export function scrubber({ secrets, users, hosts, folders }: Privacy): (text: string) => string {
  const known = folders.filter((folder) => /[^/\\]/.test(folder)).sort((a, b) => b.length - a.length)
  const rules: [RegExp, string][] = [
    ...known.map((folder): [RegExp, string] => [
      new RegExp(`(?<![\\w.]|:/)${literal(folder)}(?![\\w-]|\\.\\w)`, 'g'),
      '~',
    ]),
    [HOME_FOLDER, '~'],
    [/\.\.~/g, '../~'],
    [URL_PASSWORD, '[secret]@'],
  ]
  const names: [RegExp, string][] = [
    ...hosts.toSorted((a, b) => b.length - a.length).map((host): [RegExp, string] => [named(host, 'host'), '[host]']),
    ...users.map((user): [RegExp, string] => [named(user, 'user'), '[user]']),
  ]
  const replaced = (text: string, list: [RegExp, string][]): string =>
    list.reduce((clean, [pattern, standIn]) => clean.replace(pattern, standIn), text)
  return (text) => replaced(withoutFolders(replaced(withoutEscapedFolders(redact(text, secrets)), rules)), names)
}

function withoutEscapedFolders(text: string): string {
  return text.includes('\\ ') ? text.replace(ESCAPED_PATH, (path) => (path.includes('\\ ') ? '…/' : path)) : text
}

function withoutFolders(text: string): string {
  return text
    .replace(QUOTED_PATH, (path, quote) => (HTTP_ROUTE.test(path) || NO_PATH.test(path) ? path : `${quote}…/`))
    .replace(BARE_PATH, (path) => ([HTTP_ROUTE, NO_PATH, ESCAPED_TEXT].some((kept) => kept.test(path)) ? path : '…/'))
    .replace(/(?<![\w~])~\//g, '…/')
}

/** A name that could be an ordinary word, such as `root` or `a`, is only taken for a name where it stands as one. */
function named(name: string, role: 'user' | 'host'): RegExp {
  const word = `(?<![\\p{L}\\p{N}])${literal(name)}(?![\\p{L}\\p{N}])`
  if (name === 'localhost' || name === '') return /$^(?!)/g
  if (name.length > 3 && !VOCABULARY.has(name.toLowerCase())) return new RegExp(word, 'giu')
  const labelled = `(?<=\\b(?:${role}(?:name)?|logname)["']?(?:=|: ?)["']?)${word}`
  const placed = role === 'user' ? `${word}(?=@[\\p{L}[])|(?<=~)${word}` : `(?<=@|://)${word}|${word}(?=\\.local\\b)`
  return new RegExp(`${labelled}|${placed}`, 'giu')
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
}
