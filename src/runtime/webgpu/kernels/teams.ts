import { type Program, THREADS } from '../program.js';

/** How the threads of a workgroup are shared out: a team of `lanes` threads works on each of `tasks`. */
export interface Teams {
  readonly tasks: number;
  readonly lanes: number;
  /** Whether neighbouring threads are in one team, or in neighbouring teams. It should follow the data in memory. */
  readonly adjacent: boolean;
}

const MAX_LANES = 256;
const VALUES_PER_LANE = 64;
const BLOCK_TERMS = 256;
/** With this many threads a GPU is busy, and larger teams would only add barriers. */
const ENOUGH_THREADS = 2 ** 14;

/** Teams for `tasks` runs of `length` values each. */
export function teamsFor(tasks: number, length: number, adjacent: boolean): Teams {
  const wanted = Math.min(length / VALUES_PER_LANE, adjacent ? MAX_LANES : ENOUGH_THREADS / tasks, MAX_LANES);
  return { tasks, lanes: 2 ** Math.max(0, Math.floor(Math.log2(wanted))), adjacent };
}

function threadsOf({ lanes }: Teams): number {
  return Math.max(THREADS, lanes);
}

/** A WGSL function `name(value, thread, lane)` that combines the values of a team, and gives each member the result. */
export function teamReduction(
  teams: Teams,
  name: string,
  type: string,
  combine: (a: string, b: string) => string,
): string {
  const head = `fn ${name}(value: ${type}, thread: u32, lane: u32) -> ${type}`;
  if (teams.lanes === 1) return `${head} { return value; }`;
  const spacing = teams.adjacent ? 1 : threadsOf(teams) / teams.lanes;
  // Two levels of up to 16 need two barriers, where halving would need eight.
  const width = Math.min(teams.lanes, 16);
  const fold = (count: number, from: string, step: number): string => /* wgsl */ `
    for (var at = 1u; at < ${count}u; at++) { total = ${combine('total', `${name}Shared[${from} + at * ${step}u]`)}; }`;
  const firstLevel = /* wgsl */ `
    if (lane % ${width}u == 0u) { ${fold(width, 'thread', spacing)} ${name}Shared[thread] = total; }
    workgroupBarrier();`;
  const levels = teams.lanes > width;
  return /* wgsl */ `
var<workgroup> ${name}Shared: array<${type}, ${threadsOf(teams)}>;
${head} {
  var total = value;
  ${name}Shared[thread] = value;
  workgroupBarrier();
  ${levels ? firstLevel : ''}
  let leader = thread - lane * ${spacing}u;
  total = ${name}Shared[leader];
  ${levels ? fold(teams.lanes / width, 'leader', width * spacing) : fold(width, 'leader', spacing)}
  return total;
}`;
}

/** WGSL that declares `name`, the team's sum of `term` for each `at` below `length`. It sums in blocks, so as not to drift. */
export function teamSum(name: string, type: string, reduction: string, length: string, term: string): string {
  return /* wgsl */ `
    var ${name} = ${type}();
    for (var first = lane; first < ${length}; first += LANES * ${BLOCK_TERMS}u) {
      let end = min(first + LANES * ${BLOCK_TERMS}u, ${length});
      var block = ${type}();
      for (var at = first; at < end; at += LANES) { block += ${term}; }
      ${name} += block;
    }
    ${name} = ${reduction}(${name}, thread, lane);`;
}

/**
 * A program whose `body` sees its `task`, its `lane` and the constant `LANES`.
 * Spare threads must still reach each barrier, so they repeat the last task, with `working` false.
 */
export function inTeams(teams: Teams, program: Omit<Program, 'groups' | 'threads'>): Program {
  const { tasks, lanes, adjacent } = teams;
  const threads = threadsOf(teams);
  const perGroup = threads / lanes;
  return {
    ...program,
    params: { tasks, ...program.params },
    groups: Math.ceil(tasks / perGroup),
    threads,
    body: /* wgsl */ `
      const LANES = ${lanes}u;
      let lane = ${adjacent ? 'thread % LANES' : `thread / ${perGroup}u`};
      let wanted = group * ${perGroup}u + ${adjacent ? 'thread / LANES' : `thread % ${perGroup}u`};
      let working = wanted < p.tasks;
      let task = min(wanted, p.tasks - 1u);
      ${program.body}`,
  };
}
