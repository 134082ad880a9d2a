import type { Claim, Evidence, Reason } from '../../core/claim.js'
import { metricNamed } from '../../core/metric.js'
import { boundsOverElasticity } from '../../stats/clock.js'
import { ALPHA } from '../../stats/estimate.js'
import { listed } from '../../text/groups.js'
import { type Difference, differencesOf, settingsOf } from '../differences.js'
import { describedBy, evidenceByArm, hasMixedBases, indicationOf } from '../evidence.js'
import { hasWords, identityOf, quantizationOf } from '../model-names.js'
import { intervalText } from '../wording.js'

/** Twice the error of a run's mean clock. */
const CLOCK_TOLERANCE = Math.log(1.02)

/** Ways in which the two arms were not measured alike. */
export function unlikeArms(claim: Claim): Reason[] {
  const [arm, baseline] = evidenceByArm(claim).map(([, evidence]) => evidence)
  if (!arm || !baseline) return []
  return [models, settings, estimators, clocks].flatMap((rule) => rule(claim, arm, baseline))
}

function models(claim: Claim, arm: Evidence, baseline: Evidence): Reason[] {
  const reasons = [arm, baseline].map(({ findings }) => findings.some(({ code }) => code === 'reasoning-text'))
  const messages = [
    !claim.varies.includes('model') &&
      arm.model &&
      baseline.model &&
      identityOf(arm.model) !== identityOf(baseline.model) &&
      `The arms ran models of different names: ${arm.model} and ${baseline.model}.`,
    reasons[0] !== reasons[1] && `Only the replies of ${reasons[0] ? claim.arm : claim.baseline} hold reasoning text.`,
  ].filter(Boolean)
  return messages.length > 0 ? [{ code: 'different-model', message: messages.join(' ') }] : []
}

function settings(claim: Claim, arm: Evidence, baseline: Evidence): Reason[] {
  const differences = differencesOf(describedBy(arm), describedBy(baseline))
  const varied = Object.keys(settingsOf({ settings: Object.fromEntries(claim.varies.map((name) => [name, name])) }))
  // `8 threads`, `fa1` and `cpu` say what they differ in.
  const names = [claim.arm, claim.baseline ?? ''].map(apart)
  const isInNames = ({ name, values }: Difference): boolean =>
    names.some((own) => hasWords(own, name)) ||
    (values.every((value, side) => hasWords(names[side] ?? '', apart(value))) &&
      values.some((value) => /\D/.test(value)))
  // Two tables of one model differ by their build on purpose: that is a before and an after.
  const isRebuild = ({ name }: Difference): boolean =>
    name === 'build' && arm.model === baseline.model && differences.length === 1
  const unnamed = differences.filter((own) => !varied.includes(own.name) && !isInNames(own) && !isRebuild(own))
  unnamed.push(...unnamedQuantization(claim, arm, baseline))
  const list = listed(unnamed.map(({ name, values }) => `${name} (${values.join(' against ')})`))
  return unnamed.length > 0
    ? [{ code: 'different-settings', message: `The arms also differ in ${list}, which the claim does not say.` }]
    : []
}

function unnamedQuantization(claim: Claim, ...sides: [Evidence, Evidence]): Difference[] {
  const [own, other] = sides.map(({ model }) =>
    quantizationOf(model ?? '')
      ?.replaceAll(' ', '_')
      .toUpperCase(),
  )
  if (!own || !other || own === other || claim.varies.some((name) => /^(model|quant)/.test(name))) return []
  // Who writes each arm's model into a claim has named the difference. tare's own drafts always write it.
  const chosen = claim.drafted ? [] : sides.map(({ select }) => select.model)
  const words = [claim.arm, claim.baseline, claim.statement, ...chosen].join(' ')
  const isNamed = [own, other].some((name) => hasWords(words, name.replace(/_.*/, '')))
  return isNamed ? [] : [{ name: 'quantization', values: [own, other] }]
}

function apart(name: string): string {
  return name.replace(/(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, ' ')
}

function estimators(claim: Claim, arm: Evidence, baseline: Evidence): Reason[] {
  const messages = [
    arm.estimator &&
      baseline.estimator &&
      arm.estimator !== baseline.estimator &&
      `The two figures were worked out in different ways: ${arm.estimator} and ${baseline.estimator}.`,
    hasMixedBases(claim) &&
      `The two figures cover different things, ${arm.basis} and ${baseline.basis}, and have no ratio.`,
  ].filter(Boolean)
  return messages.length > 0 ? [{ code: 'different-estimator', message: messages.join(' ') }] : []
}

function clocks(claim: Claim, arm: Evidence, baseline: Evidence): Reason[] {
  if (!arm.clockMhz || !baseline.clockMhz) return []
  const gap = Math.log(arm.clockMhz / baseline.clockMhz)
  if (Math.abs(gap) <= CLOCK_TOLERANCE) return []
  const seen = `The arms ran at different clocks: ${arm.clockMhz} and ${baseline.clockMhz} MHz.`
  const shift = metricNamed(claim.metric).clock * gap
  const estimate = shift === 0 ? undefined : indicationOf(claim)?.estimate
  const bounds = estimate && boundsOverElasticity(estimate, { ...estimate, center: estimate.center - shift }, ALPHA)
  const what = bounds ? ` At equal clock the ratio could be anywhere from ${intervalText(claim, bounds)}.` : ''
  return [{ code: 'clock-gap', message: seen + what }]
}
