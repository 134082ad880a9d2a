import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { auditClaims } from '../../src/audit/audit.js'
import { parseClaims } from '../../src/audit/claims-file.js'
import { claimsOfPost } from '../../src/audit/draft.js'
import { withResult } from '../../src/audit/select.js'
import { importText } from '../../src/importers/text.js'
import { parseProtocol } from '../../src/protocol/parse.js'
import { FOLDERS_ONLY, scrubber } from '../../src/report/privacy.js'
import { scratch, tare } from '../fakes/cli.js'
import { POSTS } from '../importers/samples.js'

function ruleOn(post: string, written: string) {
  const results = importText(post, 'post.md')
  const { claims } = parseClaims(written, 'claims.yaml')
  for (const claim of claims) {
    for (const [arm, evidence] of claim.evidence)
      claim.evidence.set(arm, withResult(claim, arm, evidence, results, 'here'))
  }
  return auditClaims(claims, new Map())
}
const draftOf = (post: string) => claimsOfPost(importText(post, 'post.md'), { name: 'post.md', file: 'post.md' }).text
const drafted = (post: string) => ruleOn(post, draftOf(post))
function byHand(post: string, evidence: Record<string, object>, keys = {}) {
  const [arm, baseline] = Object.keys(evidence)
  const inFile = Object.fromEntries(Object.entries(evidence).map(([name, own]) => [name, { file: 'post.md', ...own }]))
  const claim = { id: 'c', statement: 's', metric: 'decode_tps', arm, baseline, evidence: inFile, ...keys }
  return ruleOn(post, stringify({ version: 1, claims: [claim] }))[0]
}
const reason = ({ reasons }, wanted: string) => reasons.find(({ code }) => code === wanted)?.message
const evidenceMark = ({ marks }) => marks.find(({ kind }) => kind === 'evidence')
const table = (...rows: string[]) =>
  `| model | size | params | backend | ngl | threads | test | t/s |\n|-|-|-|-|-|-|-|-|\n${rows.map((row) => `| ${row} |\n`).join('')}`
const row = (model: string, rate: number, { ngl = 99, threads = 8, test = 'tg128' } = {}) =>
  `${model} | 4.00 GiB | 8.03 B | Metal | ${ngl} | ${threads} | ${test} | ${rate} ± 0.50`
const QUANTS = table(
  row('llama 8B Q4_0', 60),
  row('llama 8B Q4_0_R4', 70),
  row('llama 8B Q4_K - Medium', 55),
  row('llama 8B Q8_0', 40),
)

test('One command takes a before and an after to a notice, and to a protocol that plans.', async () => {
  const dir = scratch()
  writeFileSync(join(dir, 'post.md'), POSTS['before-and-after.md'])
  const args = ['--protocols', 'out', '--ledger', 'ledger.duckdb', '--url', 'https://example.org/r/x/1', '--json']
  const { claims } = JSON.parse((await tare(dir, ['audit', 'post.md', '-o', 'notice.html', ...args])).stdout)
  expect(claims).toMatchObject([
    {
      arm: 'After',
      baseline: 'Before',
      metric: 'prefill_tps',
      ruling: 'unsupported',
      statement: expect.stringContaining('1.51x'),
    },
    { arm: 'After', baseline: 'Before', metric: 'decode_tps', drafted: true },
  ])
  expect(claims[0].settle.to_fill).toContain('the program of After, which was build 5e6f7a8b (7152)')
  expect(parse(claims[0].settle.protocol).arms.After.program).toContain('5e6f7a8b')
  expect(await tare(dir, ['plan', claims[0].settle.file])).toMatchObject({ exitCode: 0 })
  const notice = readFileSync(join(dir, 'notice.html'), 'utf8')
  expect(notice).toContain('<a href="https://example.org/r/x/1"')
  expect(notice).toMatch(/reading of the tables, not the author/)

  await tare(dir, ['claims', 'post.md', '-o', 'drafts/claims.yaml'])
  const again = JSON.parse(
    (await tare(dir, ['audit', 'drafts/claims.yaml', '--ledger', 'ledger.duckdb', '--json'])).stdout,
  )
  expect(again.claims.map(({ reasons }) => reasons)).toEqual(claims.map(({ reasons }) => reasons))
})

test.each(Object.keys(POSTS))('%s is drafted into claims that it does not undo, with protocols that parse.', (name) => {
  for (const { ruling, settle } of drafted(POSTS[name])) {
    expect(ruling).toBe('unsupported')
    if (settle) expect(parseProtocol(settle.protocol, 'p').points).toHaveLength(1)
  }
})

test.each([
  ['columns', POSTS['two-rate-columns.md'], ['patch / main 1.14x']],
  ['models', table(row('a', 20), row('b', 30), row('c', 10)), ['b / a 1.50x', 'c / a 0.50x']],
  ['a setting', table(row('a', 20), row('a', 30, { threads: 16 })), ['threads=16 / threads=8 1.50x']],
  [
    'an after that comes first',
    `# After\n${table(row('a', 30))}# Before\n${table(row('a', 20))}`,
    ['After / Before 1.50x'],
  ],
  [
    'two replies',
    `# q8\n${POSTS['mlx-generate.txt']}# q4\nGeneration: 90 tokens, 128.5 tokens-per-sec`,
    ['q4 / q8 2.00x'],
  ],
])('A post implies a comparison of %s.', (_, post, expected) => {
  const pairs = parse(draftOf(post)).claims.filter(({ baseline }) => baseline)
  expect(pairs.map(({ arm, baseline, ratio }) => `${arm} / ${baseline} ${ratio}`)).toEqual(expected)
})

test('A table with no test is drafted beside the first table of another tool.', () => {
  const post = `${POSTS['sweep-bench.md']}\n| PP t/s |  |\n|-|-|\n| 20.5 | |`
  expect(drafted(post).at(-1).statement).toBe('The prefill rate of table is 20.5 tok/s')
})

describe('A claim selects', () => {
  test.each([
    [{ table: 2 }, 30.61],
    [{ heading: 'before' }, 30.2],
    [{ build: 'b7152' }, 30.61],
    [{ build: '1a2b3c4' }, 30.2],
    [{ workload: 'TG-128', table: 1 }, 30.2],
  ])('by %j', (keys, mean) => {
    expect(evidenceMark(byHand(POSTS['before-and-after.md'], { a: keys })).value).toBeCloseTo(mean, 2)
  })

  test.each([
    ['Q4_0', 60],
    ['q4_k_m', 55],
    ['llama 8B Q8_0', 40],
  ])('by the model %s', (model, mean) => {
    expect(evidenceMark(byHand(QUANTS, { a: { model } })).value).toBeCloseTo(mean, 1)
  })

  test('by column and by setting, and never another quantization', () => {
    const patch = byHand(POSTS['two-rate-columns.md'], { a: { column: 'patch' } }, { metric: 'prefill_tps' })
    expect(evidenceMark(patch).value).toBeCloseTo(171.95, 1)
    const post = table(row('m Q8_0', 20), row('m Q8_0', 30, { threads: 16 }))
    expect(evidenceMark(byHand(post, { a: { settings: { n_threads: 16 } } })).value).toBeCloseTo(30, 1)
    expect(() => byHand(post, { a: { model: 'Q4_0', settings: { threads: 16 } } })).toThrow('does not hold exactly one')
  })
})

test('Each difference that the claim does not name is named.', () => {
  const post = table(row('m Q4_0', 60), row('m Q8_0', 20, { ngl: 0, threads: 4, test: 'tg128 @ d4096' }))
  const named = (arms: string[], keys = {}) =>
    reason(byHand(post, { [arms[0]]: { model: 'Q4_0' }, [arms[1]]: { model: 'Q8_0' } }, keys), 'different-settings')
  expect(named(['q4', 'q8'])).toContain('ngl (99 against 0), threads (8 against 4) and depth (0 against 4096),')
  expect(named(['8 threads', '4 threads'], { varies: ['n_gpu_layers'] })).toContain('differ in depth (0 against 4096),')
  const fair = byHand(QUANTS, { a: { model: 'Q4_K_M' }, b: { model: 'Q8_0' } })
  expect(fair.reasons.map(({ code }) => code)).toEqual(['unreplicated'])
  const [changed] = drafted(`# Before\n${table(row('m', 20))}# After\n${table(row('m', 30, { threads: 16 }))}`)
  expect(reason(changed, 'different-settings')).toContain('threads (16 against 8)')
})

test("A table's sd counts, and so does an `n` beside its file.", () => {
  const pair = (keys: object) =>
    byHand(QUANTS, { a: { model: 'Q4_0', ...keys }, b: { model: 'Q8_0', ...keys } }, { ratio: 1.5 })
  const [bare, counted] = [pair({}), pair({ n: 5 })]
  expect(JSON.stringify(bare)).not.toContain('single figure')
  expect([bare.restatement, counted.restatement]).toEqual([
    expect.stringContaining('at least 2 runs against at least 2 runs'),
    expect.stringContaining('Going by 5 runs against 5 runs'),
  ])
  expect(evidenceMark(counted).interval[1]).toBeLessThan(evidenceMark(bare).interval[1])
})

describe('The physical limit', () => {
  const on = (heading: string, model: string, rate: number) => drafted(`## ${heading}\n${table(row(model, rate))}`)[0]

  test("is checked from the post's chip and size, or says what it lacks", () => {
    expect(reason(on('M1', 'llama 8B Q4_0', 60), 'impossible')).toMatch(/at most 22\.7 tok\/s.*tokens_per_pass/)
    expect(on('M1', 'llama 8B Q4_0', 14).notes).toEqual([expect.stringContaining('within the physical limit')])
    expect(on('Results', 'llama 8B Q4_0', 60).notes).toEqual([
      expect.stringContaining('not checked: it needs the chip'),
    ])
    expect(byHand(QUANTS, { a: { model: 'Q4_0' } }, { value: 60, physics: 'M1' }).ruling).toBe('retract')
  })

  test.each([
    ['M1', 'qwen3moe 8B.A1B Q4_0', 'a mixture of experts'],
    ['M1, with a draft model', 'llama 8B Q4_0', 'speculative decoding'],
    ['M1', 'novel 8B Q4_0', 'does not show that all of this model'],
    ['Far quicker than my old M1', 'llama 8B Q4_0', 'the M1 is only mentioned'],
  ])('retracts nothing under "%s" for %s', (heading, model, doubt) => {
    const ruled = on(heading, model, 60)
    expect([ruled.ruling, reason(ruled, 'past-limit')]).toEqual(['unsupported', expect.stringContaining(doubt)])
  })
})

test.each([
  ['RTX 3060 vs 5090', 't/s'],
  ['RTX 5090 (upgraded from my RTX 3060)', 't/s'],
  ['RTX 3060', 't/s (5090)'],
])('Under "%s", a rate in the column %s is held against no chip.', (heading, column) => {
  const [ruled] = drafted(`## ${heading}\n${table(row('llama 8B Q4_0', 260)).replace('t/s', column)}`)
  expect(ruled.notes).toEqual([expect.stringContaining('it needs the chip')])
})

describe('Each result is paired with its own baseline', () => {
  const one = (rate: number, model = 'm', keys = {}) => table(row(model, rate, keys))
  const pairs = (post: string) => parse(draftOf(post)).claims.map((own) => `${own.arm} / ${own.baseline} ${own.ratio}`)

  test('under a second machine, which is compared by its own name', () => {
    const under = (name, old, now) => `## ${name}\n### main\n${one(old)}### PR\n${one(now)}`
    const post = under('Laptop', 50, 55) + under('Desktop', 10, 12)
    expect(pairs(post)).toEqual(['PR / main 1.10x', 'Desktop / Laptop 0.20x', 'PR / main 1.20x'])
    expect(parse(draftOf(post)).claims[2].statement).toContain('Desktop')
  })

  test('where the branches are the sections', () => {
    const under = (name, a, b) => `## ${name}\n### Laptop\n${one(a)}### Desktop\n${one(b)}`
    expect(pairs(under('main', 50, 10) + under('PR', 55, 12)).slice(1)).toEqual(['PR / main 1.10x', 'PR / main 1.20x'])
  })

  test('after a second caption of the same words', () => {
    const round = (old, now) => `Before:\n${one(old)}\nAfter:\n${one(now)}\n`
    expect(pairs(round(50, 55) + round(40, 48)).at(-1)).toBe('After / Before 1.20x')
  })

  test('among the columns of one row', () => {
    const header = '| test | t/s main (CPU) | t/s PR (CPU) | t/s main (CUDA) | t/s PR (CUDA) |\n|-|-|-|-|-|\n'
    expect(pairs(`${header}| tg128 | 10.0 | 11.0 | 100.0 | 105.0 |\n`).at(-1)).toBe('PR CUDA / main CUDA 1.05x')
  })

  test("where two projects' models take turns, and a caption ends at the next sentence", () => {
    const sentence = '22X (!!!) it is. Now let us see what we get with just one thread.\n'
    const first = `${one(20, 'theirs')}\nOurs:\n${one(56, 'ours')}\n${sentence}`
    const post = `${first}${one(2, 'theirs', { threads: 1 })}\n${one(25, 'ours', { threads: 1 })}`
    expect(pairs(post).at(-1)).toBe('ours / theirs 12.50x')
  })
})

test('A change of quantization is named, unless the claim names it.', () => {
  const [q4, q8] = [table(row('llama 8B Q4_0', 100)), table(row('llama 8B Q8_0', 66))]
  const said = (a, b) => reason(drafted(`## ${a}\n${q4}## ${b}\n${q8}`)[0], 'different-settings')
  expect(said('Before', 'After')).toContain('quantization (Q8_0 against Q4_0)')
  expect(said('Q4', 'Q8')).toBeUndefined()
})

test("A tag that closes a pasted command line is no part of its flag's value.", () => {
  const post = `<summary>./llama-cli -m a.gguf -ctv iq4_nl</summary>\n${POSTS['llama-timings.log']}`
  expect(importText(post, 'post.md')[0].settings).toEqual({ type_v: 'iq4_nl' })
})

test("A settling protocol has the post's own lengths and flags.", () => {
  const settled = (test: string) =>
    parse(drafted(table(row('m', 20, { test }), row('m', 30, { test, ngl: 20 })))[0].settle.protocol)
  expect(['tg128', 'tg64@pp2048', 'pp512'].flatMap((test) => Object.values(settled(test).workloads))).toEqual([
    { prompt_tokens: 16, output_tokens: 128 },
    { prompt_tokens: 2048, output_tokens: 64 },
    { prompt_tokens: 512, output_tokens: 16 },
  ])
  expect(settled('tg128').arms['ngl=20']).toMatchObject({
    engine: 'llama-server',
    threads: 8,
    args: ['--n-gpu-layers', '20'],
  })
  const written = byHand(QUANTS, { a: { model: 'Q4_0' }, b: { model: 'Q8_0' } })
  expect(parse(written.settle.protocol).workloads.short.output_tokens).toBe(128)
})

test('The scrubber leaves rates and subreddits alone, and still takes folders.', () => {
  const scrub = scrubber(FOLDERS_ONLY)
  const kept = 'About ~40/50/60 tok/s, says /r/LocalLLaMA in "/r/LocalLLaMA/comments/abc"'
  expect([scrub(kept), scrub('/data/40/m.gguf ~bob/50/m.gguf')]).toEqual([kept, '…/m.gguf …/m.gguf'])
})

test('a published mean is restated as it was claimed, whatever its sd', () => {
  const [{ statement, restatement }] = drafted(table(row('llama 8B Q4_0', 18.75).replace('0.50', '6.00')))
  for (const text of [statement, restatement]) expect(text).toContain('18.8 tok/s')
})

test('a protocol that is too short to settle a tiny lead says so', () => {
  const { settle } = byHand(QUANTS, { a: { model: 'Q4_0_R4' }, b: { model: 'Q4_0_R4' } }, { ratio: '1.001' })
  expect(settle.protocol).toContain('1000 blocks are the most that an audit plans, and too few')
})
