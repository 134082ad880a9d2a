import { describe, expect, test } from 'vitest'
import { analyzeRun } from '../../src/analysis/run.js'
import { finding } from '../../src/core/finding.js'
import { outlineOf } from '../../src/report/words/outline.js'
import { steadyRates } from '../fakes/batcher.js'
import { underLoad } from '../fakes/simulated-load.js'

const ENGINE = { baseMs: 10, perStreamMs: 0.5, prefillMs: 20 }
const busy = (keys) => ({ busy: { kind: 'load', prompt_tokens: 16, output_tokens: 64, ...keys } })
const codes = ({ findings }) => findings.map(({ code }) => code)
const off = (value, truth) => Math.abs(value / truth - 1)

describe('against an engine whose rates are known', () => {
  test('total and per-user rates are within 2% at 1, 4, 16 and 64 users, with no finding', async () => {
    const { results } = await underLoad({ a: ENGINE }, busy({ users: [1, 4, 16, 64], output_tokens: 128 }))
    for (const users of [1, 4, 16, 64]) {
      const result = results.find(({ workload }) => workload === `busy@${users}u`)
      const truth = steadyRates(ENGINE, users, 128)
      expect(off(result.metrics.output_tps, truth.total)).toBeLessThan(0.02)
      expect(off(result.metrics.user_tps, truth.perUser)).toBeLessThan(0.02)
      expect(off(result.metrics.streams_decoding, users)).toBeLessThan(0.05)
      expect([result.status, result.metrics.requests, ...codes(result)]).toEqual(['valid', 4 * users])
    }
  })

  test("the ratio's interval covers the truth, where prefills stall every stream", async () => {
    const [slow, fast] = [1, 1.25].map((speed) => ({ baseMs: 20 / speed, prefillMs: 1000 / speed }))
    const { compared, analysis } = await underLoad({ slow, fast }, busy({ users: 8 }), { blocks: 6, noise: 0.02 })
    const { simultaneous, verdict, findings } = compared('output_tps')
    expect([simultaneous[0] < 1.25, simultaneous[1] > 1.25, verdict, findings]).toEqual([true, true, 'better', []])
    expect(analysis.comparisons.flatMap((one) => (one.verdict ? one.metric : []))).toEqual([
      'output_tps',
      'ttft_p50_ms',
    ])
  })

  test('with one user, user_tps is decode_tps', async () => {
    const workloads = { ...busy({ users: 1 }), alone: { prompt_tokens: 16, output_tokens: 64 } }
    const { results, run } = await underLoad({ a: ENGINE }, workloads)
    const [alone, loaded] = ['alone', 'busy'].map((name) => results.find(({ workload }) => workload === name).metrics)
    expect(loaded.user_tps).toBeCloseTo(alone.decode_tps, 6)
    expect(loaded.ttft_p50_ms).toBeCloseTo(alone.ttft_ms, 6)
    expect(run.protocol.design.metrics).toEqual(['decode_tps', 'prefill_tps', 'output_tps', 'ttft_p50_ms'])
  })

  test('energy is shared among all the streams', async () => {
    const { results } = await underLoad({ a: ENGINE }, busy({ users: 16 }), { watts: 300 })
    expect(off(results[0].metrics.energy_per_token_j, 300 / steadyRates(ENGINE, 16, 64).total)).toBeLessThan(0.02)
  })
})

test('users are staggered, and arms get the same texts behind fresh prefixes', async () => {
  const { trials } = await underLoad({ a: ENGINE, b: ENGINE }, busy({ users: 4, requests: 3 }))
  const [a, b] = trials.map(({ turns }) => turns.map(({ request }) => request.input.prompt))
  const bodies = (prompts) => prompts.map((prompt) => prompt.split(' ').slice(8).join(' '))
  expect(trials[0].turns.map(({ request }) => request.maxTokens)).toEqual([16, 32, 48, ...Array(9).fill(64)])
  expect(bodies(a)).toEqual(bodies(b))
  expect(new Set([...a, ...b].map((prompt) => prompt.split(' ', 8).join())).size).toBe(24)
})

test.each([
  ['served-serially', { slots: 1 }],
  ['fewer-slots', { slots: 3 }],
  ['fewer-slots', { slots: 6, settings: { slots: 6 } }],
])('an engine that keeps users waiting is %s, and cannot win on its per-user rate', async (code, few) => {
  const options = { blocks: 3, noise: 0.005, metrics: ['output_tps', 'user_tps'] }
  const { compared, results } = await underLoad(
    { all: ENGINE, few: { ...ENGINE, ...few } },
    busy({ users: 8 }),
    options,
  )
  expect(codes(results.find(({ arm }) => arm === 'few'))).toEqual([code])
  expect(compared('user_tps')).toMatchObject({ verdict: 'inconclusive', withheld: { code } })
  expect(compared('user_tps').ratio).toBeGreaterThan(1)
  expect(compared('output_tps').verdict).toBe('worse')
})

describe('failure is a result', () => {
  const slo = { ttft_ms: 5000 }

  test.each(['error', 'cut', 'stalled'])('one %s leaves no rates, and is a miss for goodput', async (kind) => {
    const fails = (nth) => nth === 6 && kind
    const { results, compared } = await underLoad({ a: ENGINE, b: { ...ENGINE, fails } }, busy({ users: 4, slo }))
    const result = results.find(({ arm }) => arm === 'b')
    expect([result.status, ...codes(result)]).toEqual(['failed', 'requests-failed'])
    expect(result.metrics).toMatchObject({ output_tps: null, user_tps: null, ttft_p50_ms: null, failed_requests: 1 })
    expect(compared('good_share')).toMatchObject({ armMean: 15 / 16, baselineMean: 1 })
  })

  test('an engine that turns requests away loses on goodput, and is not given up', async () => {
    const strict = { ...ENGINE, fails: (_, inFlight) => inFlight >= 2 && 'error' }
    const options = { blocks: 6, metrics: ['good_share'] }
    const { compared, run, analysis } = await underLoad({ a: ENGINE, strict }, busy({ users: 8, slo }), options)
    expect(compared('good_share')).toMatchObject({ verdict: 'worse', blocks: 6, difference: { value: -0.75 } })
    expect(run.happenings.map(({ kind }) => kind)).not.toContain('arm-given-up')
    expect(outlineOf(analysis).answer.at(-1).claim).toBe('strict fails requests at 8 users.')
  })

  test('a window ends at its timeout', async () => {
    const { results, state } = await underLoad({ a: ENGINE }, busy({ users: 4, slo, timeout_s: 2 }))
    expect(codes(results[0])).toEqual(['window-timeout'])
    expect(results[0].metrics).toMatchObject({ output_tps: null, failed_requests: 7, good_share: 9 / 16 })
    expect(state.nowMs).toBeLessThan(10_000)
  })

  test('a count of tokens that recurs in doubt withholds the verdict on goodput too', async () => {
    const { run } = await underLoad({ a: ENGINE, b: ENGINE }, busy({ users: 2, slo }), {
      blocks: 4,
      metrics: ['good_share'],
    })
    for (const result of run.results) if (result.arm === 'b') result.findings.push(finding('usage-doubtful', 'Odd.'))
    const { withheld } = analyzeRun(run).comparisons.find(({ metric }) => metric === 'good_share')
    expect(withheld.code).toBe('usage-doubtful')
  })

  test('a cache hit or a cut prompt still spoils the window, and its goodput', async () => {
    for (const [code, usage] of [
      ['cache-hit', { cachedTokens: 15 }],
      ['truncated', { promptTokens: 8 }],
    ]) {
      const alter = (turn) => ({ ...turn, usage: { ...turn.usage, ...usage } })
      const [result] = (await underLoad({ a: { ...ENGINE, alter } }, busy({ users: 2, slo }))).results
      expect([result.status, codes(result)[0], result.metrics.good_share]).toEqual(['invalid', code, null])
    }
  })
})

test('replies that are sent whole have a total rate, and no per-user rate', async () => {
  const alter = (turn) => ({ ...turn, chunks: turn.chunks.map((chunk) => ({ ...chunk, atMs: turn.endedAtMs })) })
  const [result] = (await underLoad({ a: { ...ENGINE, alter } }, busy({ users: 8 }))).results
  expect([result.metrics.user_tps, ...codes(result)]).toEqual([null, 'burst'])
  expect(off(result.metrics.output_tps, steadyRates(ENGINE, 8, 64).total)).toBeLessThan(0.02)
})

test('an arm whose replies are shorter did other work, and gets no verdict', async () => {
  const alter = (turn) => {
    const chunks = turn.chunks.slice(0, 32)
    return { ...turn, chunks, usage: { ...turn.usage, outputTokens: chunks.length } }
  }
  const { compared } = await underLoad({ a: ENGINE, b: { ...ENGINE, alter } }, busy({ users: 2 }), { blocks: 3 })
  expect(compared('output_tps').withheld.message).toMatch(/^b wrote 32 tokens a reply and a wrote 60/)
})

test('a token more in each prompt is no other tokenizer, however many requests a window has', async () => {
  const alter = (turn) => ({ ...turn, usage: { ...turn.usage, promptTokens: turn.usage.promptTokens + 1 } })
  const options = { blocks: 3, noise: 0.005 }
  const { compared } = await underLoad({ a: ENGINE, b: { ...ENGINE, alter } }, busy({ users: 4 }), options)
  expect(compared('output_tps').findings).toEqual([])
})

test('when tare itself is the limit, there is no verdict', async () => {
  const options = { blocks: 3, noise: 0.005, busy: 0.8 }
  const { analysis } = await underLoad({ a: ENGINE, b: { baseMs: 2 } }, busy({ users: 4 }), options)
  const judged = analysis.comparisons.filter(({ verdict }) => verdict)
  expect(judged.map(({ withheld }) => withheld?.code)).toEqual(['client-bound', 'client-bound'])
  expect(outlineOf(analysis).answer[0].claim).toMatch(/^No verdict/)
})

test('the answer gives the heaviest load, the crossover, and what each arm holds', async () => {
  const engines = { light: { baseMs: 5, perStreamMs: 5 }, heavy: { baseMs: 20, perStreamMs: 0.25 } }
  const workloads = busy({ users: [16, 1, 4], output_tokens: 32, slo: { ttft_ms: 500, user_tps: 30 } })
  const { analysis } = await underLoad(engines, workloads, { blocks: 4, noise: 0.002 })
  const { answer, asides } = outlineOf(analysis)
  expect(answer[0].claim).toMatch(
    /^At 16 users heavy serves 3\.5\d*x as many tokens as light, and each user sees 41\.\d+ against 11\.\d+ tok\/s\.$/,
  )
  expect(asides).toEqual([
    'The ranking crosses over: light serves more at 1 user, and heavy at 4 users.',
    'With 95% of requests getting a first token within 500 ms and 30 tok/s or more, light holds 4 users and heavy holds at least 16 users.',
  ])
})
