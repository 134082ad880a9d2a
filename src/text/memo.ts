const MOST_KEPT = 10_000

/** For a pure function of a text that comes again and again, as a table's names do. It keeps only the latest answers. */
export function memoized<Answer extends object | string>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>()
  return (text) => answers.get(text) ?? kept(answers, text, work(text))
}

/** Gives back an earlier JSON value in place of an equal one, so that a large file's rows share one copy. */
export function interning<Value extends object>(): (value: Value) => Value {
  const values = new Map<string, Value>()
  return (value) => {
    const text = JSON.stringify(value)
    return values.get(text) ?? kept(values, text, value)
  }
}

function kept<Value>(values: Map<string, Value>, key: string, value: Value): Value {
  if (values.size >= MOST_KEPT) values.clear()
  values.set(key, value)
  return value
}
