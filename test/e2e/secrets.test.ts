import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parseProtocol } from '../../src/protocol/parse.js'
import { writtenSecrets } from '../../src/protocol/written-secrets.js'
import { fakeArm, workbench } from '../fakes/workbench.js'

function secretsIn(setup) {
  const protocol = { version: 1, name: 'p', arms: { a: { engine: 'command', command: ['x'] } }, setup }
  return writtenSecrets(parseProtocol(JSON.stringify(protocol), 'p.yaml')).map(({ secret }) => secret)
}

test.each([
  [['env', 'HF_TOKEN=s3cr3t', 'fetch']],
  [['env', 'OPENAI_KEY=s3cr3t', 'fetch']],
  [['sh', '-c', 'DB_PASS=s3cr3t fetch']],
  [['env', 'github_token=s3cr3t', 'fetch']],
  [['sh', '-c', 'curl -u me:s3cr3t http://box/on; curl -u me:$OTHER http://box/off']],
  [['fetch', '--token', 's3cr3t']],
  [['fetch', '--api-key=s3cr3t']],
  [['sh', '-c', 'export GITHUB_TOKEN="s3cr3t"; fetch']],
  [['sh', '-c', "cd x && fetch --password 's3cr3t' | tee log"]],
  [['curl', '-H', 'Authorization: Bearer s3cr3t', 'http://box/on']],
  [['sh', '-c', 'curl -H "X-Api-Key: s3cr3t" http://box/on']],
  [['curl', '-u', 'me:s3cr3t', 'http://box/on']],
  [['curl', 'http://me:s3cr3t@box/on']],
  [['curl', 'http://box/on?fan=1&token=s3cr3t&x=2']],
  [['curl', '-d', '{"password": "s3cr3t"}', 'http://box/on']],
])('%j holds a secret', (command) => {
  expect(secretsIn(command).filter((secret) => !secret.includes('&'))).toEqual(['s3cr3t'])
})

test.each([
  [['sh', '-c', 'HF_TOKEN=$MY_TOKEN fetch --token "$(cat ~/.token)"']],
  [['sh', '-c', 'curl -H "Authorization: Bearer $KEY" http://box:8080/on']],
  [['env', 'EOS_TOKEN=</s>', 'fetch', '--max-tokens', '1000', '--token-file', './token']],
  [['fetch', '--password', '--quiet']],
  [['env', 'FIRST_PASS=true', 'SORT_KEY=1000000', 'eos_token=<|end|>', 'docker', 'run', '-u', '1000:1000']],
  // What a signer must read is never hidden.
  [['sh', '-c', 'HF_TOKEN="x$(./other.sh)" fetch']],
])('%j holds none', (command) => {
  expect(secretsIn(command)).toEqual([])
})

test('a protocol with secrets runs after a warning, no output holds them or a folder, and it is not packed', async () => {
  const hidden = (...words) => ['env', `HF_TOKEN=s3cr3t-${words.length}`, ...words]
  const leaky = (name) => ({ ...fakeArm(name), command: ['env', `API_KEY=s3cr3t-${name}`, ...fakeArm(name).command] })
  const bench = workbench()
  const far = join(workbench().dir, 'Acme Client Work')
  mkdirSync(far)
  const protocol = {
    version: 1,
    name: 'leaky',
    arms: { a: leaky('a'), b: { ...leaky('b'), env: { TOKEN: 's3cr3t-env', CACHE: `${far}/cache/file` } } },
    workloads: { short: { prompt_tokens: 32, output_tokens: 32 } },
    design: { blocks: 1, warmup: 0 },
    setup: hidden('touch', `${far}/up`),
    teardown: ['sh', '-c', `HF_TOKEN=s3cr3t-down; echo $HF_TOKEN ${far.replaceAll(' ', '\\ ')}/down >&2; exit 1`],
    sensors: [{ command: hidden('sh', '-c', 'echo $HF_TOKEN >&2; exit 1') }],
    gates: { gemm: { min_tflops: 1, command: ['sh', '-c', 'echo \'{"tflops": 2}\' # --api-key s3cr3t-gate'] } },
  }
  bench.write('p.yaml', JSON.stringify(protocol, null, 1).replace('=s3cr3t-down', '=s3cr3t-\\\n    down'))
  const run = await bench.cli('run', 'p.yaml', '--sign', '--out', 'run', '--report', 'r.md')
  expect(run.exitCode, run.stderr).toBe(0)
  expect(run.stderr.split('\n')[1]).toMatch(/holds a key, token or password, in setup, sensor, gemm gate, arm a/)
  const said = { run: run.stdout + run.stderr }
  const readers = ['analyze run', 'status run', 'export run', 'runs run']
  for (const line of ['sign p.yaml', 'plan p.yaml', ...readers].flatMap((line) => [line, `${line} --json`])) {
    const { exitCode, stdout, stderr } = await bench.cli(...line.split(' '))
    said[line] = stdout + stderr
    expect(exitCode, said[line]).toBe(0)
  }
  const pages = { html: bench.read('run/report.html'), markdown: bench.read('r.md') }
  const downloads = [...pages.html.matchAll(/base64,([\w+/=]+)/g)].map(([, data]) => atob(data)).join('\n')
  const leaks = (texts, leak) => Object.entries(texts).flatMap(([what, text]) => (leak.test(text) ? what : []))
  expect(leaks({ ...said, ...pages, downloads }, /s3cr3t/)).toEqual([])
  expect(leaks({ ...pages, downloads }, /Acme|Client/)).toEqual([])
  expect(pages.html).toContain('HF_TOKEN=[secret]')
  expect(await bench.cli('pack', 'run', '-o', 'run.tare')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/token/),
  })
  expect(existsSync(join(bench.dir, 'run.tare'))).toBe(false)
})

test("the claims of a run hold its arms' commands, without their secrets", async () => {
  const arm = (rate) => {
    const script = `echo "{\\"decode_tps\\": ${rate}.$(($$ % 97))}"`
    return { engine: 'command', command: ['env', `API_KEY=s3cr3t-${rate}`, 'sh', '-c', script] }
  }
  const bench = workbench({ arms: { a: arm(100), b: arm(200) }, workloads: undefined, design: { blocks: 4 } })
  expect((await bench.cli('run', 'p.yaml', '--sign', '--out', 'run', '--report', 'r.md')).exitCode).toBe(0)
  const { stdout, stderr, exitCode } = await bench.cli('claims', 'run')
  expect([exitCode, stdout], stderr).toEqual([0, expect.stringContaining('API_KEY=[secret]')])
  expect(stdout).not.toContain('s3cr3t')
})
