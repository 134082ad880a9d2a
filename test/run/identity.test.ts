import { expect, test } from 'vitest'
import { engineChanges, machineChanges } from '../../src/run/identity.js'

test('another engine version or other weights under the same name are changes', () => {
  const identity = (version, sha256) => ({ version, model: { name: 'm.gguf', sha256 } })
  const visits = [{ arm: 'a', identity: identity('b1', 'aa') }]
  expect(engineChanges('a', identity('b1', 'aa'), visits)).toEqual([])
  expect(engineChanges('a', identity('b2', 'bb'), visits)).toEqual([
    'the engine version of a has changed from b1 to b2',
    'the model of a has changed from aa to bb',
  ])
})

test('another GPU is another machine, and a newer Node is not', () => {
  const machine = { os: 'Debian 12', arch: 'x64', cpu: 'EPYC', cores: 2, memoryGib: 23.9, gpus: [], node: '20' }
  expect(machineChanges(machine, { ...machine, memoryGib: 23.8, node: '24' })).toEqual([])
  expect(machineChanges(machine, { ...machine, gpus: ['H100'] })).toEqual(['the GPU has changed from none to H100'])
})
