// What a post says around a result: its heading, and the command line and log that were pasted above it.
import { mentionsChip, onlyChipIn } from '../core/chips-in-text.js'
import { modelName } from './importer.js'
import { pastedLines } from './lines.js'

export type Surroundings = {
  /** The line of the heading, which tells two of one wording apart. */
  headingLine: number
  heading: string | null
  section: string | null
  chip: string | null
  build: string | null
  /** The program of the command line, with what its flags and its log say. */
  program: string
  model: string | null
  settings: Record<string, string>
}

const HEADING = /^#{1,6} +(.+)|^\*\*([^*|]+)\*\*:?\s*$|<summary>(.+?)<\/summary>/
/** Such as `With the patch:`. A log's lines have a colon or a code name further left. */
const CAPTION = /^(?![a-z]+_|sampl(?:er|ing)\b)(\p{L}[^:|={}]{0,80}):\s*$/u
const BARE_CAPTION = /^\p{L}[\p{L}\d ./+#()_-]{0,30}$/u
/** Below Markdown's six levels come a line in bold, and then a caption. */
const CAPTION_LEVEL = 8
/** A sentence, or a long run of words in a line that does not start as a log's does. */
const PROSE = /^\p{Lu}[\p{L}',]*( [^\s|=]+){3}|^(?![\w.-]+:|\[)[^|=]*?( [\p{L}']+[,.]?){8}/u
const DEVICE = /\bDevice \d+: ([^,]+),|ggml_vulkan: \d+ = ([^(|]+)|(?:GPU name|picking default device): +(.+)/
const BUILD = /\bbuild(?::| =) (\d+) \(([\da-f]{6,40})\)/
const PROGRAM =
  /(?:^|[\s/\\])(llama-(?:cli|server|perplexity|\w+-bench)|mlx_lm[. ]generate|ollama run|aiperf|vllm bench|sglang\.bench_serving)(?:\.exe)? (.*)/
const BANNER = /\bn_kv_max = \d/
const FLAG = /(?<=^|\s)--?([a-z][\w-]*)(?:[= ]+(?!-[-a-z]|\\)["']?([^\s"'\\]+))?/g
/** The flags that bear on speed, under the names that llama-bench's table gives them. */
const SETTING_FLAGS: [RegExp, string][] = [
  [/^(t|threads)$/, 'threads'],
  [/^(ngl|(n-)?gpu-layers)$/, 'ngl'],
  [/^(fa|flash-attn)$/, 'fa'],
  [/^(b|batch-size)$/, 'n_batch'],
  [/^(ub|ubatch-size)$/, 'n_ubatch'],
  [/^(ctk|cache-type-k)$/, 'type_k'],
  [/^(ctv|cache-type-v)$/, 'type_v'],
  [/^(ncmoe|n-cpu-moe)$/, 'n_cpu_moe'],
  [/^(ot|override-tensor)$/, 'ot'],
  [/^(md|model-draft|draft-model)$/, 'draft_model'],
  [/^concurrency$/, 'concurrency'],
]
const NOTHING = { chip: null, build: null, program: '', model: null, settings: {} }

/** Each of these with its surroundings. They are in the order of their lines. A heading that follows one starts afresh. */
export function* withSurroundings<Item extends { line: number }>(
  items: Item[],
  text: string,
): Generator<[Item, Surroundings]> {
  let next = 0
  let now: Surroundings = { headingLine: 0, heading: null, section: null, ...NOTHING }
  let devices: string[] = []
  let [isUsed, isTitled, isCaption, continues] = [false, false, false, false]
  let bare: { line: number; words: string } | undefined
  let outline: { level: number; heading: string }[] = []
  const entitle = (line: number, words: string, level = CAPTION_LEVEL): void => {
    const heading = words
      .replace(/<[^>]*>|[*`#]/g, '')
      .replace(/[\s:]+$|^\s+/g, '')
      .slice(0, 80)
    if (isUsed) devices = []
    outline = outline.filter((above) => above.level < level)
    const section = outline.at(-1)?.heading || null
    outline.push({ level, heading })
    now = { ...now, ...(isUsed && NOTHING), headingLine: line, heading: heading || null, section }
    now.chip = onlyChipIn(heading) ?? now.chip
    isUsed = false
  }
  for (const { line, text: own } of pastedLines(text)) {
    if (bare && own.startsWith('|')) entitle(bare.line, bare.words)
    if (next === items.length) return
    if (items[next]?.line === line) {
      for (let item = items[next]; item?.line === line; item = items[++next]) yield [item, now]
      ;[isUsed, isTitled, bare] = [true, false, undefined]
      continue
    }
    const [title, caption] = [HEADING.exec(own)?.slice(1).find(Boolean), CAPTION.exec(own)?.[1]]
    // "I ran it like this:" does not replace the heading that it stands under.
    if (title) entitle(line, title, /^#+/.exec(own)?.[0].length ?? CAPTION_LEVEL - 1)
    else if (caption && !(isTitled && caption.split(' ').length > 3)) entitle(line, caption)
    else if (PROSE.test(own)) {
      // Prose is not interpreted, and may have moved on to another machine.
      if (isUsed) now = { ...now, ...NOTHING, heading: isCaption ? null : now.heading }
      else if (mentionsChip(own) && devices.length === 0) now = { ...now, chip: null }
    }
    if (now.headingLine === line) isCaption = title === undefined
    isTitled ||= title !== undefined
    if (!/^(```.*|\s*)$/.test(own)) bare = BARE_CAPTION.test(own) ? { line, words: own } : undefined
    const device = DEVICE.exec(own)?.slice(1).find(Boolean)?.trim()
    if (device) {
      const isFirst = !/Device [1-9]|vulkan: [1-9]/.test(own)
      devices = [...(isFirst ? [] : devices.slice(0, 15)), device]
      now = { ...now, chip: devices.join(', ') }
    }
    const [, number, commit] = BUILD.exec(own) ?? []
    if (commit) now = { ...now, build: `${commit} (${number})` }
    const [, program, rest = ''] = PROGRAM.exec(own) ?? []
    const isCommand: boolean =
      program !== undefined && (program === 'ollama run' || /^\\|(^|\s)-\w|--|\\\s*$/.test(rest))
    if (isCommand) now = { ...now, program: program ?? '', model: null, settings: {} }
    if (isCommand || continues) now = withFlags(now, isCommand ? rest : own)
    continues = (isCommand || continues) && /\\\s*$/.test(own)
    if (BANNER.test(own)) now = withBanner(now, own)
  }
}

function withFlags(now: Surroundings, words: string): Surroundings {
  const flags = [...words.replace(/<\/?[a-z]+>|`/g, ' ').matchAll(FLAG)].map(([, flag = '', value = '1']) => ({
    flag,
    value,
  }))
  const named = now.program === 'ollama run' ? /(?:^| )([\w][\w./:-]*)/.exec(words)?.[1] : undefined
  const model = named ?? flags.find(({ flag }) => flag === 'm' || flag === 'model')?.value
  const settings = flags.flatMap(({ flag, value }) => {
    const name = SETTING_FLAGS.find(([spellings]) => spellings.test(flag))?.[1]
    return name ? [[name, name === 'draft_model' ? modelName(value) : value]] : []
  })
  // A shell variable names nothing.
  const known = model?.includes('$') ? null : modelName(model)
  return { ...now, model: known ?? now.model, settings: { ...now.settings, ...Object.fromEntries(settings) } }
}

/** The sweep tools print their settings above the table. */
function withBanner(now: Surroundings, line: string): Surroundings {
  const names = {
    n_batch: 'n_batch',
    n_ubatch: 'n_ubatch',
    flash_attn: 'fa',
    n_gpu_layers: 'ngl',
    n_threads: 'threads',
  }
  const settings = Object.entries(names).flatMap(([printed, name]) => {
    const value = new RegExp(`\\b${printed} = (-?\\d+)`).exec(line)?.[1]
    return value === undefined ? [] : [[name, value]]
  })
  return { ...now, program: now.program || 'llama-', settings: { ...now.settings, ...Object.fromEntries(settings) } }
}
