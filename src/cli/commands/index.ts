import type { Command } from '../command.js'

/** In the order of `tare --help`. */
export const COMMANDS: Command[] = []
