#!/usr/bin/env node
import { COMMANDS } from './commands/index.js'
import { dispatch } from './dispatch.js'

process.exitCode = await dispatch(COMMANDS, process.argv.slice(2))
