import { parseDocument, visit } from 'yaml'

/** YAML may fold a secret over two lines or spell it with escapes, where a search of the text would miss it. */
export function scrubbedYaml(text: string, scrub: (text: string) => string): string {
  const secretsIn = (part: string): number => scrub(part).split('[secret]').length
  let [plain, end] = ['', 0]
  visit(parseDocument(text), {
    Scalar(_, { value, range }) {
      if (typeof value !== 'string' || !range) return
      const written = text.slice(range[0], range[1]).trimEnd()
      if (secretsIn(written) >= secretsIn(value)) return
      plain += text.slice(end, range[0]) + JSON.stringify(value)
      end = range[0] + written.length
    },
  })
  return scrub(plain + text.slice(end))
}
