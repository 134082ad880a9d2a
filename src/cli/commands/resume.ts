import { defineCommand } from '../command.js'
import { sittingOptions, sittingReply, TRUST_OPTIONS } from '../sitting.js'

export const resumeCommand = defineCommand({
  usage: 'resume <run>',
  summary: 'Carry on after a crash, a stop or the end of a time budget',
  examples: [['tare resume runs/mine-20260830-220000 --for 8h', 'Give the run another night']],
  options: (parser) =>
    sittingOptions(parser)
      .positional('run', { type: 'string', demandOption: true, describe: "A run's folder" })
      .option('protocol-dir', { type: 'string', requiresArg: true, describe: "The protocol's folder, if it has moved" })
      .options(TRUST_OPTIONS),
  run: (args, session) =>
    sittingReply(args, session, async (options) => {
      const { resume } = await import('../../lab/resume.js')
      const { unsigned, allowedSigners, protocolDir } = args
      return resume(args.run, { ...options, unsigned, allowedSigners, protocolDir })
    }),
})
