// Tells src/machine that it is on Apple silicon. Node and the native libraries must go on hearing the truth.
for (const [key, onMac] of Object.entries({ platform: 'darwin', arch: 'arm64' })) {
  const real = process[key]
  const get = () => (new Error().stack.split('\n')[2]?.includes('/dist/machine/') ? onMac : real)
  Object.defineProperty(process, key, { get })
}
