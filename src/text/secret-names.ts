const SECRET_NAME = /(^|[_-])(api[_-]?key|(hf|hub|access|auth|api)[_-]token|secret([_-]access)?([_-]key)?|password)$/i
/** A variable such as GITHUB_TOKEN. In flags and requests, and after these words, a token is a model's. */
const TOKEN_VARIABLE = /(?<!(^|_)(BOS|EOS|EOT|PAD|UNK|STOP|FIRST|PER))_TOKEN$/

/** A shorter key is a stand-in such as `x`. Blanking it wherever it occurs would wreck replies and logs. */
export const MIN_KEY_CHARS = 4

/** Tokens that say what they are: those of OpenAI, Anthropic, Hugging Face, GitHub, Slack and AWS. RE2 reads it too. */
export const KNOWN_TOKEN = String.raw`sk-[\w-]{32,}|hf_[A-Za-z0-9]{30,}|gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40,}|xox[abps]-[\w-]{20,}|AKIA[A-Z0-9]{16}\b`

/** Of a flag, a request's field or a query's parameter. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name)
}

export function isSecretVariable(name: string): boolean {
  return isSecretName(name) || TOKEN_VARIABLE.test(name)
}

/** Enough to hide a value, but not to refuse a protocol. */
export function maybeSecretVariable(name: string): boolean {
  return /(^|_)(KEY|PASS|PASSWD|PASSPHRASE|PAT|CREDENTIALS?)$/.test(name) || TOKEN_VARIABLE.test(name.toUpperCase())
}
