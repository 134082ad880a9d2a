import { expect, test } from 'vitest'
import { parseTrialsCsv } from '../../src/importers/trials-csv.js'
import { refusal } from '../protocol/samples.js'
import { TRIALS } from './samples.js'

const HEADER = 'block,arm,metric,value\n'
const parse = (text: string) => parseTrialsCsv(text, 't.csv')
const valuesOf = (text: string) => parse(text).map(({ value }) => value)
const column = (delimiter: string, cells: string[]) =>
  HEADER.replaceAll(',', delimiter) +
  cells.map((cell, block) => [block, 'a', 'm', `"${cell}"`].join(delimiter)).join('\n')

test('Rows are read in their order, with the optional columns.', () => {
  expect(parse(TRIALS).slice(1, 3)).toEqual([
    { block: 1, arm: 'mlx', workload: 'short', metric: 'decode_tps', value: 71.5, clockMhz: 1310 },
    { block: 2, arm: 'mlx', workload: 'short', metric: 'decode_tps', value: 1070.125, clockMhz: 1290 },
  ])
  expect(parse('value,gemm_gflops,metric,arm,block\n3,900,My_Score,a,1')).toEqual([
    { block: 1, arm: 'a', workload: 'default', metric: 'My_Score', value: 3, gemmGflops: 900 },
  ])
})

test('An export gives each measured metric, no value for a lost trial, and one load time a visit.', () => {
  const rows = [
    'block,workload,arm,status,decode_tps,recall,load_ms',
    "1,x,'-a,interrupted,9,,700",
    "1,x,'-a,valid,10,,500",
    "1,y,'-a,valid,20,,500",
    '1,x,b,invalid,99,,',
  ]
  expect(parse(rows.join('\n')).map(({ workload, arm, metric, value }) => [workload, arm, metric, value])).toEqual([
    ['x', '-a', 'decode_tps', 10],
    ['y', '-a', 'decode_tps', 20],
    ['x', 'b', 'decode_tps', null],
    ['load', '-a', 'load_ms', 500],
    ['load', 'b', 'load_ms', null],
  ])
})

test.each([
  [',', ['1,234.5', '1,234'], [1234.5, 1234]],
  [',', ['12,5', '1,234'], [12.5, 1.234]],
  [',', ['1.234', '2.345'], [1.234, 2.345]],
  [';', ['1.234,5', '1.234'], [1234.5, 1234]],
  [';', ['1,234', '2,345'], [1.234, 2.345]],
  [';', ['1 234,5', "1'234", '1,5E+3', '５'], [1234.5, 1234, 1500, 5]],
  ['\t', ['1', '', 'NaN', 'n/a', '#DIV/0!', '-'], [1, null, null, null, null, null]],
])('Between %j, %j are %j.', (delimiter, cells, values) => {
  expect(valuesOf(column(delimiter, cells))).toEqual(values)
})

test("A cell may repeat its metric's unit.", () => {
  expect(valuesOf(`${HEADER}1,a,ttft_ms,67.5 ms\n1,a,decode_tps,"12,5 tok/s"\n1,a,energy_j,3J`)).toEqual([
    67.5, 12.5, 3,
  ])
})

test('Names that differ only in case are two arms if they ran side by side.', () => {
  expect(parse(`${HEADER}1,A,m,1\n1,a,m,2`).map(({ arm }) => arm)).toEqual(['A', 'a'])
})

test.each([
  [column(',', ['1,234', '987']), 't.csv:2: value is "1,234", which could mean 1234 or 1.234.'],
  [column(';', ['987', '1.234']), 't.csv:3: value is "1.234", which could mean 1.234 or 1234.'],
  [`${HEADER}1,a,m,12,5`, 't.csv:2: This row has 5 cells and the header has 4. Put quotes around'],
  [`Title\n\n${HEADER}1,a,m,1\n2,a,m,about 5`, 't.csv:5: value must be a number, not "about 5".'],
  [`${HEADER}1,a,ttft_ms,1.2 s`, 't.csv:2: value must be a number, not "1.2 s".'],
  [`${HEADER}1,a,m`, 't.csv:2: This row has 3 cells'],
  [`${HEADER}1,,m,1`, 't.csv:2: arm is empty.'],
  [`${HEADER}1.5,a,m,1`, 't.csv:2: block must be a whole number'],
  [`${HEADER}1,a,m,1\n2,"a,m,1\n3,a,m,1`, 't.csv:3: A quote opens here and is never closed.'],
  [`${HEADER}1,Llama,m,1\n2,llama,m,1`, 'has the arm "Llama" and also "llama".'],
  ['block,arm,metric,value,Value\n1,a,m,1,2', 't.csv:1: The column "value" is there twice.'],
  ['block,arm,status,decode_tps\n1,a,vaild,3', 't.csv:2: status cannot be "vaild". Did you mean "valid"?'],
  ['block,engine,metric,value\n1,a,m,1', 't.csv has no column arm.'],
  [HEADER, 't.csv holds no valid trial with a value.'],
  ['{"avg_ts": 3}', 'use `tare import`'],
  [HEADER + '\n'.repeat(1e6 + 1), 'over the limit of 1000000 lines'],
])('Refusal %# names its cause.', (text, message) => {
  expect(refusal(() => parse(text))).toContain(message)
})

test('A quoted cell may run over any number of lines, wherever it starts, and later rows keep their line numbers.', () => {
  const rows = (count) => '1,a,m,1,\n'.repeat(count)
  for (const [above, breaks] of [
    [497, 3],
    [498, 1],
    [499, 9000],
  ]) {
    const text = `block,arm,metric,value,note\n${rows(above)}1,a,m,7,"${'x\n'.repeat(breaks)}"\n${rows(600)}`
    expect(valuesOf(text)).toEqual([...Array(above).fill(1), 7, ...Array(600).fill(1)])
    expect(refusal(() => parse(`${text}1,"a`))).toContain(`t.csv:${above + breaks + 603}: A quote opens here`)
  }
})
