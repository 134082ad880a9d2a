import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { auditClaims } from '../../src/audit/audit.js'
import { parseClaims } from '../../src/audit/claims-file.js'
import { TareError } from '../../src/core/error.js'
import { parseProtocol } from '../../src/protocol/parse.js'
import { ROOT } from '../fakes/cli.js'

const EXAMPLE = readFileSync(join(ROOT, 'examples/published-claims.yaml'), 'utf8')
const rule = (text) => auditClaims(parseClaims(text, 'claims.yaml').claims, new Map())
const line = ({ ruling, reasons }) => `${ruling}: ${[...new Set(reasons.map(({ code }) => code))].join(' ')}`
const claim = (keys, id = 'c') =>
  `  - { id: ${id}, statement: s, arm: a, ${keys.includes('metric') ? '' : 'metric: decode_tps, '}${keys} }\n`
const file = (...claims) => `version: 1\nclaims:\n${claims.join('')}`
const pair = (figure, a, b, more = '') =>
  `baseline: b, ratio: ${figure}, evidence: { a: { ${a} }, b: { ${b} } }, ${more}`

describe('the published claims', () => {
  const EXPECTED = {
    'm3-first-prefill': 'retract: invalid-evidence contradicted',
    'm3-first-decode': 'retract: invalid-evidence contradicted',
    'm3-decode-gap': 'unsupported: unreplicated sequential different-estimator clock-gap',
    'm3-prefill-tie': 'unsupported: unreplicated sequential within-noise',
    'm3-omlx-decode': 'unsupported: unreplicated sequential within-noise',
    'm3-memory': 'unsupported: unreplicated sequential',
    'm1-ollama-slower': 'unsupported: unreplicated sequential different-model',
    'm1-no-overhead': 'unsupported: unreplicated',
    'm1-chart-omlx': 'retract: misreported',
    'm1-chart-lm-studio': 'retract: misreported',
    'm1-omlx-prefill': 'retract: invalid-evidence',
    'm4-mlx-faster': 'retract: derived',
    '7b-no-chip': 'unsupported: no-evidence',
    '7b-on-m4-pro': 'retract: impossible',
    '7b-on-m4-max': 'retract: impossible',
    'phone-decode': 'unsupported: unreplicated',
    'phone-prefill': 'unsupported: unreplicated',
    'phone-energy': 'retract: impossible',
    'phi-builds': 'unsupported: unreplicated',
  }

  test('get their rulings and reasons', () => {
    expect(Object.fromEntries(rule(EXAMPLE).map((ruled) => [ruled.id, line(ruled)]))).toEqual(EXPECTED)
  })

  test('get the same rulings under other ids and wording', () => {
    const { claims } = parseClaims(EXAMPLE, 'claims.yaml')
    const renamed = claims.map((own, index) => ({ ...own, id: `${index}`, statement: '?', withdrawn: undefined }))
    expect(auditClaims(renamed, new Map()).map(line)).toEqual(Object.values(EXPECTED))
  })

  test('are restated with the intervals that their repeats support', () => {
    const [, , decode, prefill] = rule(EXAMPLE)
    expect(decode.restatement).toMatch(/1\.55x.*1\.23 to 1\.97/)
    expect(decode.reasons.at(-1).message).toContain('1.15 to 1.97')
    expect(prefill.restatement).toMatch(/1\.13x.*0\.85 to 1\.50.*neither a difference nor a tie/)
  })

  test('each get a valid settling protocol while they are open, for their own workload', () => {
    const { claims } = parseClaims(EXAMPLE, 'claims.yaml')
    for (const [index, { ruling, settle }] of rule(EXAMPLE).entries()) {
      expect(settle !== null).toBe(ruling === 'unsupported')
      if (!settle) continue
      const { arms, points, design } = parseProtocol(settle.protocol, 'settle.yaml')
      expect(arms[0].name).toBe(claims[index].arm)
      expect(points.map(({ name }) => name)).toEqual([claims[index].workload ?? 'short'])
      expect(design).toMatchObject({ blocks: settle.blocks, metrics: [claims[index].metric] })
    }
  })
})

test.each([
  ['2x covers 1.6', pair('2', 'values: [16.0]', 'values: [10.0]'), 'unsupported: unreplicated'],
  ['2.0x does not', pair('2.0', 'values: [16.0]', 'values: [10.0]'), 'retract: misreported'],
  ['a range that misses its evidence', pair('[1.3, 1.5]', 'values: [11.0]', 'values: [10.0]'), 'retract: misreported'],
  [
    'later values misreport nothing',
    pair('1.10', 'values: [11.0], later_values: [14]', 'values: [10.0]'),
    'unsupported: unreplicated within-noise',
  ],
  ['a cut prompt', pair('1.1x', 'prompt_tokens: { built: 8192, served: 4096 }', ''), 'retract: invalid-evidence'],
  [
    'a prompt one token short',
    pair('1.1', 'values: [11], prompt_tokens: { built: 512, served: 511 }', 'values: [10]'),
    'unsupported: unreplicated',
  ],
  [
    'mixed memory bases',
    pair('3.0', 'values: [90], basis: system', 'values: [10], basis: resident', 'metric: peak_memory_gib'),
    'unsupported: unreplicated different-estimator',
  ],
  [
    'one model in two packagings',
    pair('1.1', 'values: [11], model: mlx-community/Qwen3-8B-4bit', 'values: [10], model: qwen3-8b-Q4_K_M.gguf'),
    'unsupported: unreplicated',
  ],
  [
    'a gap that back-to-back repeats cannot show',
    pair('1.06', 'mean: 61.3, sd: 0.42, n: 5', 'mean: 57.9, sd: 0.31, n: 5'),
    'unsupported: unreplicated within-noise',
  ],
  [
    'later runs that move both arms together',
    pair('1.50', 'values: [15], later_values: [30, 30.3, 29.8]', 'values: [10], later_values: [20, 20.1, 19.9]'),
    'unsupported: unreplicated within-noise',
  ],
  [
    'later runs that move one arm',
    pair('1.50', 'values: [15], later_values: [10, 10.1, 9.9]', 'values: [10]'),
    'retract: contradicted',
  ],
  [
    'evidence past the bandwidth',
    pair('2.0', 'values: [60]', 'values: [30]', 'physics: { bandwidth_gb_s: 819, active_weights_gb: 29 }'),
    'retract: impossible',
  ],
  [
    'a rate just inside the bandwidth',
    'value: 28, physics: { chip: Apple M3 Ultra, active_weights_gb: 29 }',
    'unsupported: no-evidence',
  ],
  [
    'speculative decoding',
    'value: 60, physics: { chip: M3 Ultra, active_weights_gb: 29, tokens_per_pass: 4 }',
    'unsupported: no-evidence',
  ],
  [
    'prefill past the compute',
    'metric: prefill_tps, value: 9000, physics: { chip: M1, active_params_b: 7 }',
    'retract: impossible',
  ],
  [
    'a cache hit under a claim of decode',
    pair('1.1', 'values: [11], cache_hit: true', 'values: [10]'),
    'unsupported: unreplicated',
  ],
  [
    'a cache hit under a claim of prefill',
    pair('1.1', 'values: [11], cache_hit: true', 'values: [10]', 'metric: prefill_tps'),
    'retract: invalid-evidence',
  ],
  [
    'a rate past the bandwidth, with a draft model',
    'value: 60, physics: { chip: M3 Ultra, active_weights_gb: 29 }, evidence: { a: { values: [60], settings: { draft: 8 } } }',
    'unsupported: past-limit unreplicated',
  ],
  ['a chip with no weights', 'value: 230, physics: M4 Pro', 'unsupported: no-evidence'],
])('%s', (_, keys, expected) => {
  expect(line(rule(file(claim(keys)))[0])).toBe(expected)
})

test.each([
  ['-23%', 'decode_tps', [0.77, 0.77]],
  ['+30%', 'decode_tps', [1.3, 1.3]],
  ['37% slower', 'decode_tps', [0.63, 0.63]],
  ['30 to 50% faster', 'decode_tps', [1.3, 1.5]],
  ['[-10%, -20%]', 'decode_tps', [0.8, 0.9]],
  ['1.02x to 10x', 'decode_tps', [1.02, 10]],
  ['~2x slower', 'decode_tps', [0.5, 0.5]],
  ['2x faster', 'ttft_ms', [0.5, 0.5]],
  ['2x slower', 'ttft_ms', [2, 2]],
  ['30% slower', 'ttft_ms', [1.3, 1.3]],
  ['30% slower', 'decode_tps', [0.7, 0.7]],
  ['25% faster', 'ttft_ms', [0.75, 0.8]],
])('a ratio of %s is read for %s', (ratio, metric, ends) => {
  const [{ figure }] = parseClaims(file(claim(`baseline: b, metric: ${metric}, ratio: ${ratio}`)), 'f').claims
  expect([figure.low.value, figure.high.value]).toEqual(ends)
})

test('a retraction spreads to all that rests on it, and doubt does not', () => {
  const claims = [
    claim('value: 1, depends_on: [middle]', 'top'),
    claim('value: 1, depends_on: [base, open]', 'middle'),
    claim('value: 1, evidence: { a: { derived: true } }', 'base'),
    claim('value: 1', 'open'),
    claim('value: 1, depends_on: [open]', 'beside'),
  ]
  const spread = 'retract: depends-on-retracted'
  const open = 'unsupported: no-evidence'
  expect(rule(file(...claims)).map(line)).toEqual([spread, spread, 'retract: derived', open, open])
})

test.each([
  [[claim('depends_on: [y]', 'x'), claim('depends_on: [x]', 'y')], /claims.yaml:3.*x -> y -> x/],
  [[claim('depends_on: [basis]', 'base')], /claims.yaml:3.*No claim has the id "basis".*base/],
  [[claim('value: 1'), claim('value: 2')], /claims.yaml:4.*used twice/],
  [[claim('baseline: b, ratio: 23%')], /-23%/],
  [[claim('value: 1, url: "javascript:x"')], /https/],
  [[claim('ratio: 1.5')], /needs a `baseline`/],
  [[claim('baseline: b, ratio: "1,234"')], /decimal point/],
  [[claim('value: 1, evidence: { z: {} }')], /"z" is not an arm/],
  [[claim('value: 1, evidnce: {}')], /evidence/],
  [[claim('value: 1, physics: M9 Mega')], /no chip that tare knows/],
])('a faulty claims file is refused with its line: %#', (claims, message) => {
  expect(() => rule(file(...claims))).toThrow(message)
})

test('no damage to a claims file gives anything but rulings or a clear error', () => {
  const scraps = fc.constantFrom(
    '',
    '0',
    '-1',
    '1e999',
    '1e-320',
    '[]',
    '{}',
    'null',
    '*m3',
    '"',
    '\n',
    ': ',
    'equivalent',
  )
  const damage = fc.tuple(fc.nat(EXAMPLE.length), fc.nat(12), fc.oneof(scraps, fc.string()))
  const property = fc.property(damage, ([at, length, scrap]) => {
    try {
      expect(JSON.stringify(rule(EXAMPLE.slice(0, at) + scrap + EXAMPLE.slice(at + length)))).not.toMatch(
        /NaN|undefined/,
      )
    } catch (error) {
      expect(error).toBeInstanceOf(TareError)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 150 })
})

test('a known run_sd gives single runs an interval, and a withdrawal changes no ruling', () => {
  const single = (more) => claim(pair(1.49, 'values: [7.58]', 'values: [5.10]', more))
  const [noisy] = rule(file(single('run_sd: 0.23')))
  expect([line(noisy), noisy.restatement]).toEqual([
    'unsupported: unreplicated within-noise',
    expect.stringContaining('0.79 to 2.81'),
  ])
  const [withdrawn] = rule(file(single('withdrawn: 2026-09-01, replaced_by: d'), claim('value: 5', 'd')))
  expect(withdrawn).toMatchObject({ ruling: 'unsupported', withdrawn: '2026-09-01', replacedBy: 'd' })
})
