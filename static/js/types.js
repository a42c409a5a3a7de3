// The JSON that the server sends, as experiments/views defines it. A number that was not finite is null.

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {"number" | "date" | "category"} type
 * @property {number} low
 * @property {number} high
 * @property {string[]} [levels]
 * @property {boolean} [log] Whether it is drawn on a logarithmic scale.
 */

/**
 * @typedef {{number: number, label: string, family: string, radial: boolean, share: number}} UnitRef
 * @typedef {{rows: number, confusion?: number[][]}} Scores
 * @typedef {{member: number, round: number, units: Record<string, number>, error: number}} Step
 * @typedef {[number, number, number, number][]} Segments
 */

/**
 * @typedef {object} Fit
 * @property {{units: number, metrics: {train: Scores, test?: Scores}}} summary
 * @property {Axis} target
 * @property {{input: string, share: number}[]} relevance
 * @property {{units: number, train: number, test: number | null}[]} path
 * @property {{lines: number[], actual: number[], predicted: number[], training: number, log?: boolean}} answers
 * @property {Residuals} residuals
 *
 * @typedef {object} Residuals
 * @property {string} label
 * @property {number[]} lines
 * @property {number[]} values
 * @property {{axis: Axis, times: number[], mean_times: number[], means: number[]}} by_time
 * @property {{column: string, labels: string[], means: number[], groups: number[]}} by_group
 */

/**
 * @typedef {object} Profile
 * @property {string} x_label
 * @property {string} y_label
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} [point_x]
 * @property {number[]} [point_y]
 *
 * @typedef {object} Units
 * @property {(UnitRef & {profile: Profile})[]} cards
 * @property {{units: UnitRef[], inputs: string[], parts: number[][]}} usage
 *
 * @typedef {object} Region
 * @property {string} [name]
 * @property {number[]} [children]
 * @property {string} [rule]
 * @property {number} share
 * @property {number} value
 * @property {string} label
 * @property {number} gain
 * @property {UnitRef[]} units
 *
 * @typedef {{nodes: Region[], sample: number, target: Axis}} Regions
 */

/**
 * @typedef {object} Slice
 * @property {Axis} x
 * @property {Axis} y Absent for a curve.
 * @property {Axis} target
 * @property {number} size
 * @property {number[][]} answers
 * @property {number[]} [classes]
 * @property {number[]} [lower]
 * @property {number[]} [upper]
 * @property {number[]} regions
 * @property {number[]} territory
 * @property {Region[]} leaves
 * @property {string} curve_label
 * @property {Segments} [boundaries]
 * @property {(UnitRef & {off: boolean, curve?: number[], outline?: Segments})[]} units
 * @property {{x: (number | null)[], y?: (number | null)[], target: number[]}} [points]
 */

/**
 * @typedef {object} GapMap
 * @property {number[]} norms
 * @property {number[]} theta
 * @property {{gap: number, theta: number[]}[]} levels
 * @property {number[]} c_one
 * @property {number[]} constrained
 * @property {number[]} dummy
 *
 * @typedef {Record<"distances" | "activation" | "gaussian" | "several" | "span", number[]>} AuditCurves
 * @typedef {AuditCurves & {rows?: number[], row_values?: number[]}} AuditDetail
 * @typedef {{name: string, label: string}} VerdictKey
 * @typedef {{units: number, verdicts: Record<string, number>, line_error: number, errors: number[]}} AuditSummary
 * @typedef {{original: number, steps: {replacement: string, gaussians?: number, score: number}[]}} AuditCost
 * @typedef {{cost: AuditCost, label: string, is_share: boolean, verdicts: VerdictKey[]}} AuditLadder
 * @typedef {AuditLadder & {trained: AuditSummary, untrained: AuditSummary}} AuditedLayer
 * @typedef {Record<"numbers" | "on" | "widths" | "selected", number[]> & {kinds: string[], verdicts: VerdictKey[]}} Overview
 * @typedef {Overview & {cards: {detail: AuditDetail}[]}} AuditedUnits
 * @typedef {{norm: number, theta: number, log_c: number, gap: number, error: number}} UnitAudit
 * @typedef {{map: GapMap, units: (UnitRef & UnitAudit)[]}} Audit
 * @typedef {{group: string, seed: number, ranked: boolean, error: number, sigmoids: number, matched: number}} Trial
 * @typedef {{measure: string, trials: Trial[], groups: {name: string, error: number, curve: number[]}[]}} Study
 */

/**
 * @typedef {NonNullable<Slice["points"]>} Points
 *
 * @typedef {object} NetworkState
 * @property {string} description
 * @property {number} parameters
 * @property {number} error
 * @property {number[][]} [answers]
 * @property {number[]} [classes]
 * @property {Slice["units"]} units
 *
 * @typedef {object} ReplayStep
 * @property {string} kind
 * @property {string} text
 * @property {{label: string, value: number}[]} [scores]
 * @property {Points} [anchors]
 * @property {Segments} [boundary]
 * @property {number[]} [regions]
 * @property {NetworkState} [state]
 *
 * @typedef {{x: Axis, y?: Axis, target: Axis, size: number, points?: Points, steps: ReplayStep[]}} Replay
 * @typedef {{name: string, error: number, errors: number[], spread: number, parameters: number}} Entry
 *
 * @typedef {object} Comparison
 * @property {string} measure
 * @property {Entry[]} entries
 * @property {{x: Axis, y: Axis, names: string[], curves: number[][], points?: Points}} overlay
 */

/**
 * The explorer's numbers, by name, and one of its sections as experiments/explorer defines it.
 * @typedef {Record<string, number>} State
 * @typedef {{x: number, y: number, label: string}} Mark
 *
 * @typedef {object} Lines
 * @property {string} x_label
 * @property {string} y_label
 * @property {number[]} x
 * @property {{label: string, style: string, y: number[]}[]} series
 * @property {Mark[]} [marks]
 * @property {Mark} [beyond]
 *
 * @typedef {object} Cloud
 * @property {{raw: number[], centred: number[], scaled: number[], distance: number, value: number, shade: number}[]} rows
 * @property {number} radius
 * @property {number[]} centre
 * @property {number[][]} [rim]
 *
 * @typedef {object} Part
 * @property {Record<string, string>} facts
 * @property {Record<string, Lines>} lines
 * @property {{value: number, height: number, distance: number | null, angle: number}[]} levels
 * @property {number[]} shades
 * @property {{count: number, error: number}[]} matches
 * @property {Cloud} cloud
 * @property {{stretched: boolean, centre: number, radius: number}[]} rings
 * @property {GapMap} map
 * @property {{count: number, log10_c: number[], norms: number[], log10_epsilon: number[]}[]} [surfaces]
 */

/**
 * What a plot module returns.
 * @typedef {object} Drawing
 * @property {Element} svg
 * @property {() => Record<string, unknown>[]} table The plot's numbers, for the CSV download.
 * @property {Key[]} [legend]
 * @property {(start: [number, number]) => (point: [number, number]) => State} [grab] What a drag from there changes.
 *
 * @typedef {{label: string, colour: string, hollow?: boolean}} Key
 */

export {};
