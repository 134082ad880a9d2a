// The physical limit on one arm's figure, from what the claim states and what came along from its post.
import { chipNamed } from '../core/chips.js'
import { isJustChip } from '../core/chips-in-text.js'
import type { Claim, Evidence, Physics } from '../core/claim.js'
import type { ImportedResult } from '../core/imported.js'
import { metricNamed } from '../core/metric.js'
import { about } from '../text/numbers.js'
import { settingsOf } from './differences.js'

/** No memory moves a bit for less: the best stacked DRAM takes about 3 pJ, and a phone's about 4. */
const LEAST_JOULES_PER_BIT = 1e-12
/** Published peaks are for 16-bit floats; 8-bit and 4-bit kernels can run up to this many times as fast. */
const NARROW_TYPE_HEADROOM = 4
/** Of a dense model's file, a token reads all but the table of embeddings, which is a quarter of a small one. */
const SHARE_READ = 0.7

const SPECULATION = /specul|draft|eagle|medusa|lookahead|n-?gram|(?<![a-z])(mtp|-md|spec)(?![a-z])/i
const EXPERTS =
  /moe|expert|exps|mixtral|\dx\d+(\.\d+)?b|[-_. ]a\d+(\.\d+)?b|gpt-?oss|deepseek[-_ ]?(2|v\d|r1(?!.distill))|llama-?4(?![\d.]*b)|kimi/i
const DENSE = /llama|qwen|gemma|mistral|phi|smollm|olmo|falcon|bitnet/i
/** Apple's processors share their memory with the GPU, so one limit holds for both. */
const UNIFIED = /^(M\d|A\d\d )/

export type Limit = { value: number; side: 'most' | 'least'; why: string; assumes: string }

/** `doubts` are the signs that the limit's assumptions do not hold. */
export type LimitCheck = { limit: Limit; doubts: string[] } | { missing: string[] }

/** `undefined` for a metric that has no such limit. */
export function limitOn(claim: Claim, arm: string): LimitCheck | undefined {
  const kind = metricNamed(claim.metric).limit
  if (!kind) return undefined
  const evidence = claim.evidence.get(arm)
  const physics = physicsOf(claim.physics ?? { tokensPerPass: 1 }, evidence)
  const limit = { compute: computeLimit, bandwidth: bandwidthLimit, energy: energyLimit }[kind](physics)
  if (limit) return { limit, doubts: doubtsOn(claim, arm, kind !== 'compute') }
  const hardware = { compute: physics.tflops, bandwidth: physics.bandwidthGbS, energy: true }[kind]
  const peak = kind === 'compute' ? 'tflops' : 'bandwidth_gb_s'
  const size = physics.activeWeightsGb ?? (kind === 'compute' ? physics.activeParamsB : undefined)
  return {
    missing: [
      ...(hardware ? [] : [physics.chip ? `the peak of the ${physics.chip} (${peak})` : `the chip (chip or ${peak})`]),
      ...(size ? [] : ['the size of the weights (active_weights_gb)']),
    ],
  }
}

function physicsOf(stated: Physics, evidence?: Evidence): Physics {
  const { chip: named, weightsGb, paramsB } = evidence?.origin ?? {}
  const { backend = '', ngl } = settingsOf(evidence?.origin ?? {})
  const found = statesHardware(stated) ? undefined : chipNamed(named ?? '')
  const chip = (/^(CPU|BLAS)$/i.test(backend) || ngl === '0') && !UNIFIED.test(found?.name ?? '') ? undefined : found
  const read = (whole?: number | null): number | undefined =>
    whole && !isSized(stated) ? whole * SHARE_READ : undefined
  return {
    chip: stated.chip ?? chip?.name,
    bandwidthGbS: stated.bandwidthGbS ?? chip?.bandwidthGbS,
    tflops: stated.tflops ?? chip?.fp16Tflops ?? undefined,
    activeWeightsGb: stated.activeWeightsGb ?? read(weightsGb),
    activeParamsB: stated.activeParamsB ?? read(paramsB),
    tokensPerPass: stated.tokensPerPass,
  }
}

function statesHardware(physics?: Physics): boolean {
  return Boolean(physics?.chip || physics?.bandwidthGbS || physics?.tflops)
}

function isSized(physics?: Physics): boolean {
  return physics?.activeWeightsGb !== undefined || physics?.activeParamsB !== undefined
}

function doubtsOn({ physics, evidence: byArm, definedAs }: Claim, arm: string, isPerPass: boolean): string[] {
  const { model = '', estimator, findings = [], origin, select } = byArm.get(arm) ?? {}
  const settings = Object.entries(settingsOf(origin ?? select ?? {})).filter(([, value]) => !/^(0|none)$/.test(value))
  const words = [
    arm,
    model,
    estimator,
    origin?.heading,
    origin?.column,
    ...settings.flat(),
    ...(definedAs.get(arm) ?? []),
  ]
  const hint = (pattern: RegExp): string | undefined => words.find((word) => word && pattern.test(word)) ?? undefined
  const drafts = hint(SPECULATION) ?? findings.find(({ code }) => code === 'speculative')?.message
  const isActivePart = physics?.activeParamsB || (physics?.activeWeightsGb ?? Number.NaN) < (origin?.weightsGb ?? 0) / 2
  const experts = isActivePart ? undefined : hint(EXPERTS)
  // llama.cpp has called Mixtral "llama 7B", so the name must agree with the count.
  const named = Number(/([\d.]+)B\b/i.exec(model)?.[1] ?? Number.POSITIVE_INFINITY)
  const isDense = DENSE.test(model) && (origin?.paramsB ?? 0) < 1.5 * named && (origin?.weightsGb ?? 0) >= 1
  const several = /, /.test(origin?.chip ?? '') || /RPC/.test(settingsOf(origin ?? {}).backend ?? '')
  return [
    isPerPass && drafts && (physics?.tokensPerPass ?? 1) === 1 && `"${drafts}" hints at speculative decoding`,
    experts && `"${experts}" hints at a mixture of experts`,
    !experts &&
      !isSized(physics) &&
      !isDense &&
      'the post does not show that all of this model comes from memory for each token',
    several && !physics?.bandwidthGbS && 'it ran on several devices',
    !statesHardware(physics) && origin && chipDoubt(origin),
  ].filter((doubt) => typeof doubt === 'string' && doubt !== '') as string[]
}

/** A log gives the driver's own name for a chip. One under tare's name for it was taken from the post's words. */
function chipDoubt({ chip, heading, section, column, settings }: ImportedResult): string | undefined {
  if (!chip || chipNamed(chip)?.name !== chip) return undefined
  const isSaid = [heading, section, column, ...Object.values(settings)].some((own) => own && isJustChip(own, chip))
  return isSaid ? undefined : `the ${chip} is only mentioned in the words above the result`
}

function perPass({ tokensPerPass }: Physics): string {
  const tokens = tokensPerPass === 1 ? 'one token' : `${tokensPerPass} tokens`
  return `${tokens} for each pass over the weights (tokens_per_pass), and that they are all active (active_weights_gb)`
}

function bandwidthLimit(physics: Physics): Limit | undefined {
  const { bandwidthGbS, activeWeightsGb, tokensPerPass, chip } = physics
  if (!bandwidthGbS || !activeWeightsGb) return undefined
  const gbPerToken = activeWeightsGb / tokensPerPass
  const why = `reading ${about(gbPerToken)} GB for each token at ${bandwidthGbS} GB/s${chip ? ` (${chip})` : ''}`
  return { value: bandwidthGbS / gbPerToken, side: 'most', why, assumes: perPass(physics) }
}

function computeLimit({ tflops, activeParamsB, activeWeightsGb, chip }: Physics): Limit | undefined {
  // With only the weights' size at hand, the fewest parameters that they can hold is at 4 bytes each.
  const billions = activeParamsB ?? (activeWeightsGb && activeWeightsGb / 4)
  if (!tflops || !billions) return undefined
  const peak = `${NARROW_TYPE_HEADROOM} times the FP16 peak of ${tflops} TFLOPS${chip ? ` (${chip})` : ''}`
  const why = `doing ${about(2 * billions)} GFLOP for each token, even at ${peak},`
  const assumes = `${about(billions)} billion active parameters (active_params_b)`
  return { value: (NARROW_TYPE_HEADROOM * tflops * 1000) / (2 * billions), side: 'most', why, assumes }
}

function energyLimit(physics: Physics): Limit | undefined {
  if (!physics.activeWeightsGb) return undefined
  const gbPerToken = physics.activeWeightsGb / physics.tokensPerPass
  const why = `reading ${about(gbPerToken)} GB for each token, even at 1 pJ a bit where memory needs several,`
  return { value: gbPerToken * 8e9 * LEAST_JOULES_PER_BIT, side: 'least', why, assumes: perPass(physics) }
}
