import { defineCommand } from '../command.js'

export const runsCommand = defineCommand({
  usage: 'runs [dir]',
  summary: 'List the runs and packs in a folder, each with its answer',
  examples: [['tare runs', 'List what is in ./runs']],
  options: { dir: { type: 'string', describe: 'The folder to look in [default: runs]' } },
  async run({ dir }) {
    const { runs } = await import('../../lab/runs.js')
    const { renderRuns } = await import('../../report/terminal/runs.js')
    const listed = await runs(dir)
    const status = listed.runs.some(({ state }) => state === 'damaged') ? 1 : 0
    return { json: listed, text: renderRuns(listed.runs, dir ?? 'runs'), status }
  },
})
