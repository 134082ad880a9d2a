import { defineCommand } from '../command.js'
import { EXIT_STATUS } from '../exit-status.js'

export const auditCommand = defineCommand({
  usage: 'audit <claims>',
  summary: 'Rule on published claims, and write the notice',
  examples: [
    ['tare audit claims.yaml -o notice.html', 'Rule on each claim; exit 1 if one is to be retracted'],
    ['tare audit claims.yaml --protocols protocols', 'Also save a protocol for each open claim'],
    ['tare audit august.yaml --replication runs/tonight', 'Hold earlier verdicts against a new run'],
  ],
  options: (parser) =>
    parser.positional('claims', { type: 'string', demandOption: true, describe: 'A claims file' }).options({
      out: { alias: 'o', type: 'string', requiresArg: true, describe: 'The notice: an .html or a .md file' },
      protocols: { type: 'string', requiresArg: true, describe: 'A folder for the settling protocols' },
      replication: { type: 'string', requiresArg: true, describe: 'A run or trials CSV for claims that name none' },
      ledger: { type: 'string', requiresArg: true, describe: 'The ledger [default: ledger.duckdb in TARE_HOME]' },
    }),
  async run({ claims, out, protocols, replication, ledger }, session) {
    const { audit } = await import('../../lab/audit.js')
    const { noticeText } = await import('../../report/notice/text.js')
    const result = await audit(claims, { out, protocols, replication, ledger })
    if (result.notice) session.note(`Wrote the notice ${result.notice}`)
    const retracts = result.claims.some(({ ruling }) => ruling === 'retract')
    return { json: result, text: noticeText(result), status: retracts ? EXIT_STATUS.refused : 0 }
  },
})
