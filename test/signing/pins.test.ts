import { hash } from 'node:crypto'
import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import { pinProblems } from '../../src/lab/pins/check.js'
import { pinDigest } from '../../src/lab/pins/digest.js'
import { work } from '../../src/lab/places/work.js'
import { keptCopyProblems } from '../../src/protocol/kept-copies.js'
import { parseProtocol } from '../../src/protocol/parse.js'
import { fakeArm, QUICK_REPORT, workbench } from '../fakes/workbench.js'

const SCRIPT = 'echo "$1" >> calls.log; echo "{\\"score\\": $1}"\n'
const sha = (text) => hash('sha256', text)

/** Two programs from one script, between a setup and a teardown, signed with pins. */
async function pinned(keys = {}, files = {}) {
  const arms = { k: { engine: 'command', command: ['sh', 'bench.sh', '{n}'], matrix: { n: [1, 2] } } }
  const hooks = { setup: ['sh', './up.sh'], teardown: ['sh', '-c', 'sh ./down.sh >> hooks.log'] }
  const bench = workbench({ arms, workloads: undefined, ...hooks, design: { blocks: 3 }, ...keys })
  const texts = { 'bench.sh': SCRIPT, 'up.sh': 'echo up >> hooks.log\n', 'down.sh': 'echo down\n', ...files }
  for (const [file, text] of Object.entries(texts)) bench.write(file, text)
  expect((await bench.cli('sign', 'p.yaml', '--pin')).exitCode).toBe(0)
  return { ...bench, start: (...flags) => bench.cli('run', 'p.yaml', '--out', 'run', ...QUICK_REPORT, ...flags) }
}

test('sign and plan name each kind of file that is not pinned, and --pin pins those that are here', async () => {
  const files = {
    'prompt.txt': 'Once upon a time.',
    'talk.json': '{"messages": [{"role": "user", "content": "Hello"}]}',
    'tasks.jsonl': '{"prompt": "1+1", "answer": "2"}\n',
    'my model.gguf': 'weights',
    'chat.jinja': '{{ x }}',
    'fans.py': 'pass',
  }
  const bench = workbench({
    arms: {
      a: { engine: 'llama-server', model: './my model.gguf', args: ['--chat-template-file=chat.jinja', '-o', 'out'] },
      b: { engine: 'ollama', model: 'qwen3:8b' },
    },
    workloads: {
      text: { prompt_file: 'prompt.txt' },
      talk: { kind: 'chat', scenario: './talk.json' },
      exam: { kind: 'task', file: './tasks.jsonl' },
    },
    sensors: [{ command: ['env', 'A=1', 'python3', 'fans.py'] }],
  })
  for (const [file, text] of Object.entries({ ...files, out: '' })) bench.write(file, text)
  for (const command of ['sign', 'plan']) {
    const said = (await bench.cli(command, 'p.yaml')).stdout.replace(/\s+/g, ' ')
    for (const file of Object.keys(files)) expect(said.slice(said.indexOf('Not pinned'))).toContain(file)
  }
  expect(JSON.parse((await bench.cli('sign', 'p.yaml', '--pin', '--json')).stdout).unpinned).toEqual(['qwen3:8b'])
  const pins = Object.entries(parse(bench.read('p.yaml')).files).map(([file, pin]) => [file.replace('./', ''), pin])
  expect(pins.sort()).toEqual(
    Object.entries(files)
      .map(([file, text]) => [file, sha(text)])
      .sort(),
  )
  for (const [file, text] of Object.entries(files)) {
    bench.write(file, `${text} `)
    expect(await bench.cli('run', 'p.yaml')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(file) })
    bench.write(file, text)
  }
})

const TYPED = '# mine\nversion: 1\nname:   n  # keep\narms:\n    a: { engine: command, command: [sh, ./s.sh] }\n'
test.each([
  ['comments', Buffer.from(TYPED)],
  ['an empty section', Buffer.from(TYPED.replace('arms:', 'files: {}\narms:'))],
  ['Windows line ends', Buffer.from(TYPED.replaceAll('\n', '\r\n'))],
  ['UTF-16', Buffer.from(`\uFEFF${TYPED}`, 'utf16le')],
  ['JSON', Buffer.from(JSON.stringify(parse(TYPED)))],
])('--pin only adds to a protocol with %s, and later changes the digest alone', async (form, bytes) => {
  const bench = workbench()
  const saved = () => readFileSync(join(bench.dir, 'p.yaml'), form === 'UTF-16' ? 'utf16le' : 'utf8')
  bench.write('p.yaml', bytes)
  const typed = saved()
  bench.write('s.sh', 'one')
  await bench.cli('sign', 'p.yaml', '--pin')
  const first = saved()
  const added = /files:\r?\n {4}\.\/s\.sh: "\w{64}"\r?\n|, "files": \{.*?\}|"\.\/s\.sh": "\w{64}"/
  expect([first.replace(added, ''), first.includes(sha('one'))]).toEqual([typed, true])
  bench.write('s.sh', 'two')
  expect((await bench.cli('sign', 'p.yaml')).stderr).toContain('differs from its pin')
  await bench.cli('sign', 'p.yaml', '--pin')
  expect(saved()).toBe(first.replace(sha('one'), sha('two')))
})

test.each([['run'], ['run', '--unsigned'], ['run', '--sign'], ['tune']])(
  '%s %s executes nothing once a script has changed or gone',
  async (command, ...flags) => {
    const bench = await pinned()
    for (const change of [() => bench.write('bench.sh', `${SCRIPT}\n`), () => rmSync(join(bench.dir, 'bench.sh'))]) {
      change()
      const { exitCode, stderr } = await bench.cli(command, 'p.yaml', ...flags)
      expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/bench\.sh (differs|is pinned)/)])
    }
    expect(bench.read('hooks.log') + bench.read('calls.log')).toBe('')
  },
)

test('resume and repeat hold to the pins', async () => {
  const bench = await pinned({}, { 'bench.sh': `sleep 0.1; ${SCRIPT}` })
  await bench.start('--for', '0.2s')
  const hooks = bench.read('hooks.log')
  bench.write('up.sh', 'echo other >> hooks.log\n')
  for (const command of ['resume', 'repeat']) {
    const { exitCode, stderr } = await bench.cli(command, 'run')
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('./up.sh differs from its pin')])
  }
  expect(bench.read('hooks.log')).toBe(hooks)
  bench.write('up.sh', 'echo up >> hooks.log\n')
  expect((await bench.resume()).exitCode).toBe(0)
})

test('a script that is changed during the run is not started again, and neither is a changed teardown', async () => {
  const bench = await pinned({}, { 'bench.sh': `${SCRIPT}echo "#" | tee -a down.sh >> bench.sh; exit\n` })
  const { exitCode, stderr } = await bench.start()
  expect([exitCode, bench.lines('calls.log').length, bench.lines('hooks.log')]).toEqual([3, 1, ['up']])
  expect(stderr).toContain('teardown was not run. ./down.sh differs')
})

test('a setup that replaces a pinned file refuses the run, and the teardown still runs', async () => {
  const bench = await pinned({}, { 'up.sh': 'echo >> bench.sh' })
  expect([(await bench.start()).exitCode, bench.read('calls.log'), bench.read('hooks.log')]).toEqual([1, '', 'down\n'])
})

test('the far side holds its own files against the pins', async () => {
  const bench = await pinned()
  const far = workbench()
  cpSync(bench.dir, far.dir, { recursive: true })
  far.write('up.sh', 'echo other >> hooks.log\n')
  const protocol = { file: 'p.yaml', base64: btoa(bench.read('p.yaml')), materials: {}, signature: null }
  far.write('order.json', JSON.stringify({ ticket: 'ticket', baseDir: far.dir, protocol, signer: null }))
  vi.stubEnv('TARE_HOME', join(far.dir, 'home'))
  await work(far.dir, new AbortController().signal).finally(() => vi.unstubAllEnvs())
  const lastWord = JSON.parse(far.lines('news.jsonl').at(-1))
  expect(lastWord).toMatchObject({ error: 'refused', message: expect.stringContaining('./up.sh differs') })
  expect(far.read('hooks.log')).toBe('')
})

test('a prompt that Windows saved is pinned as saved, and the run repeats from its own copy', async () => {
  const keys = { arms: { a: fakeArm('a') }, workloads: { w: { prompt_file: 'p.txt', output_tokens: 8 } } }
  const bench = await pinned({ ...keys, design: { blocks: 1 } }, { 'p.txt': '\uFEFFOnce upon\r\na time' })
  expect((await bench.start()).exitCode).toBe(0)
  rmSync(join(bench.dir, 'p.txt'))
  expect((await bench.cli('verify', 'run')).exitCode).toBe(0)
  expect((await bench.cli('repeat', 'run', '--out', 'again', ...QUICK_REPORT)).exitCode).toBe(0)
  expect(keptCopyProblems(parseProtocol(bench.read('p.yaml'), 'p.yaml'), { 'p.txt': 'Another' })).toHaveLength(1)
})

test('a model that a repeat found elsewhere is held against its pin there', async () => {
  const bench = await pinned(
    { arms: { a: { engine: 'embedded', model: './m.gguf' } }, workloads: { w: {} } },
    { 'm.gguf': 'one' },
  )
  const resolved = parseProtocol(bench.read('p.yaml'), 'p.yaml')
  const moved = join(bench.dir, 'moved.gguf')
  const protocol = { ...resolved, arms: [{ ...resolved.arms[0], model: moved }] }
  const site = { protocol, baseDir: bench.dir, header: { resolved, materials: {}, modelPaths: { a: moved } } }
  rmSync(join(bench.dir, 'm.gguf'))
  bench.write('moved.gguf', 'one')
  expect(await pinProblems(site)).toEqual([])
  bench.write('moved.gguf', 'other')
  expect(await pinProblems(site)).toEqual([expect.stringContaining(sha('other'))])
})

test.skipIf(process.platform !== 'linux')("a folder's digest is that of what sha256sum prints", async () => {
  const bench = workbench()
  mkdirSync(join(bench.dir, 'm/sub'), { recursive: true })
  for (const file of ['config.json', 'sub/w.safetensors', '.DS_Store']) bench.write(`m/${file}`, file)
  const { stdout } = await execa('sha256sum', ['config.json', 'sub/w.safetensors'], { cwd: join(bench.dir, 'm') })
  expect(await pinDigest(join(bench.dir, 'm'))).toBe(sha(`${stdout}\n`))
})

test('a path in a script is pinned without a ./ and after a cd, and a folder is named as not pinned', async () => {
  const command = (...words) => ({ engine: 'command', command: words })
  const arms = {
    a: command('sh', '-c', 'bin/bench < data/prompt.txt > data/result.txt'),
    b: command('sh', '-c', 'cd sub && sh go.sh'),
    c: command('node', './pkg'),
  }
  const bench = workbench({ arms, workloads: undefined })
  const files = ['bin/bench', 'data/prompt.txt', 'sub/go.sh']
  for (const file of [...files, 'data/result.txt', 'pkg/index.js']) {
    mkdirSync(join(bench.dir, dirname(file)), { recursive: true })
    bench.write(file, file)
  }
  expect(JSON.parse((await bench.cli('sign', 'p.yaml', '--pin', '--json')).stdout).unpinned).toEqual(['./pkg'])
  expect(Object.keys(parse(bench.read('p.yaml')).files).map((file) => file.replace('./', ''))).toEqual(files)
})
