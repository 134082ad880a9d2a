import type { Gate, Rule } from './gate.js'

const ON_MAINS: Rule = {
  limit: 1,
  judge: ({ value }) =>
    value === 1
      ? { state: 'pass', message: 'on mains power' }
      : { state: 'fail', message: 'on battery, and the gate needs mains power' },
}

export const power: Gate = { name: 'power', quantity: 'on_mains', rule: (gates) => gates.power && ON_MAINS }
