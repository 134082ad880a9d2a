import { resolve } from 'node:path'
import type { Screening } from '../../analysis/screening.js'
import { TareError } from '../../core/error.js'
import type { Run } from '../../core/run.js'
import { parseProtocol } from '../../protocol/parse.js'
import { atStage } from '../../protocol/tuning.js'
import { trustedSigner } from '../../signing/trust.js'
import { decodeText } from '../../text/decode.js'
import type { ResumeOptions } from '../resume.js'
import { newHeader } from '../sitting/header.js'
import type { Job } from '../sitting/rig.js'
import { callerOf } from '../sitting/sitting.js'

const MOST_REASONS = 3

/** A fresh run of the screening's best challenger against its baseline, under the same bytes and signature. */
export async function confirmingJob(
  { header }: Run,
  screening: Screening,
  dir: string,
  options: ResumeOptions,
): Promise<Job> {
  const { metric, baseline, arms, challengers } = screening
  const [arm] = challengers
  if (arm === undefined) {
    const reasons = arms.flatMap(({ arm, withheld }) => {
      if (!withheld) return []
      return withheld.message.startsWith(`${arm} `) ? withheld.message : `${arm}: ${withheld.message}`
    })
    const seen = 'Fewer than two arms gave sound figures, so there is nothing to confirm.'
    throw new TareError('unfinished', [seen, ...reasons.slice(0, MOST_REASONS)].join('\n'))
  }
  const { protocolFile: file, protocolBytes: bytes, signature, materials } = header
  const signer =
    header.signer && (await trustedSigner(bytes, signature, { file, allowedSigners: options.allowedSigners }))
  const tuning = { stage: 'confirming', metric, candidates: arms.length, arm, baseline } as const
  const protocol = atStage(parseProtocol(decodeText(bytes, file), file), tuning)
  const baseDir = resolve(options.protocolDir ?? header.protocolDir)
  const own = await newHeader({ file, dir: baseDir, bytes, protocol, materials, signature }, signer)
  return { protocol, header: own, dir, baseDir, ...callerOf(options) }
}
