import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { runProgram } from '../../src/system/program.js'
import { startService } from '../../src/system/service.js'
import { scratch } from '../fakes/cli.js'
import { isRunning, nodeCommand, until } from '../fakes/workbench.js'

test('stopping a service ends its children too, even if it ignores SIGTERM, and deletes its scratch folder', async () => {
  const scratchDir = scratch()
  const service = await startService(['sh', '-c', 'trap "" TERM; sleep 600 & echo $!; wait'], { scratchDir })
  await until(() => service.logTail().endsWith('\n'))
  await service.stop()
  await service.stop()
  await until(() => !isRunning(service.pid) && !isRunning(Number(service.logTail())))
  expect(existsSync(scratchDir)).toBe(false)
})

test('a service that ends by itself says how', async () => {
  const service = await startService(nodeCommand('process.exit(7)'))
  expect(await service.exited).toBe('exited with status 7')
})

test('arguments reach a program as text, never through a shell', async () => {
  const words = ['$(echo no)', '; exit 1', '*']
  const { stdout } = await runProgram([...nodeCommand('console.log(JSON.stringify(process.argv.slice(1)))'), ...words])
  expect(JSON.parse(stdout)).toEqual(words)
})

test('a command that leaves a daemon holding its output still returns', async () => {
  const { failure, stdout } = await runProgram(['sh', '-c', 'sleep 600 & echo $!'])
  expect(failure).toBeUndefined()
  expect(Number(stdout)).toBeGreaterThan(1)
  process.kill(Number(stdout))
})
