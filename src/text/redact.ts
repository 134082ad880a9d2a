/** Replaces each secret in a text, as written and as a JSON string or URL would spell it. */
export function redact(text: string, secrets: readonly string[]): string {
  const spellings = secrets
    .filter((secret) => secret !== '')
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length)
  return spellings.reduce((clean, spelling) => clean.replaceAll(spelling, '[secret]'), text)
}

/** A copy of plain data with the secrets taken out of every text in it. */
export function redactAll<Value>(value: Value, secrets: readonly string[]): Value {
  if (secrets.length === 0) return value
  if (typeof value === 'string') return redact(value, secrets) as Value
  if (Array.isArray(value)) return value.map((item) => redactAll(item, secrets)) as Value
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, redactAll(item, secrets)])) as Value
  if (value === null || typeof value !== 'object') return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, redactAll(item, secrets)])) as Value
}
