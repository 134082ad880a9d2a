/** Control characters, direction overrides, and what XML cannot hold. Tab and line feed are left to the caller. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu

/** Keeps the lines of a text, and spells out whatever could move a cursor or reorder what is shown. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (letter) => {
    const code = letter.charCodeAt(0)
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`
  })
}

/** A user's text as one harmless line of a terminal. */
export function terminalText(text: string): string {
  return printable(text).replace(/[\t\n]+/g, ' ')
}

/** A user's text as one line of Markdown that renders as itself, also in a table cell. */
export function markdownText(text: string): string {
  return terminalText(text)
    .replace(/[\\`*[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/^(\s*)([-+=])/, '$1\\$2')
    .replace(/^(\s*\d+)([.)])(?=\s|$)/, '$1\\$2')
}

/** Lines as a fenced block that nothing in them can close. */
export function markdownFence(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${printable(text)}\n${fence}`
}

/** At most `length` characters. The middle goes, since names of models and sweep points differ at their ends. */
export function shortened(text: string, length: number): string {
  const letters = [...text]
  if (letters.length <= length) return text
  const tail = Math.floor((length - 1) / 2)
  return `${letters.slice(0, length - 1 - tail).join('')}…${letters.slice(letters.length - tail).join('')}`
}
