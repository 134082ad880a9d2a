// The least that a client can do: stamp each arrival, split the events and parse each one.
// bare-reader.mjs URL TOKENS... sends one request for each length, and prints what it measured.
import { request } from 'node:http'

const [url, ...lengths] = process.argv.slice(2)
const measured = []
for (const length of lengths) measured.push(await read(Number(length)))
console.log(JSON.stringify(measured))

function read(tokens) {
  return new Promise((done, fail) => {
    const stamps = []
    let sentMs = 0
    let rest = ''
    const call = request(`${url}/v1/completions`, { method: 'POST' }, (response) => {
      response.setEncoding('utf8').on('data', (text) => {
        const atMs = performance.now()
        const events = (rest + text).split('\n\n')
        rest = events.pop()
        for (const event of events) {
          if (event !== 'data: [DONE]' && JSON.parse(event.slice('data: '.length)).choices[0]?.text) stamps.push(atMs)
        }
      })
      response.on('end', () => {
        const decodeTps = (1000 * (tokens - tokens / stamps.length)) / (stamps.at(-1) - stamps[0])
        done({ tokens, decodeTps, ttftMs: stamps[0] - sentMs })
      })
    })
    call.on('error', fail).end(JSON.stringify({ prompt: 'the lamp', max_tokens: tokens, stream: true }), () => {
      sentMs = performance.now()
    })
  })
}
