/** Limits on the work for one function or initialiser. They count steps, so results do not depend on the machine. */
export const BUDGETS = {
  /** Expressions evaluated, beyond one for each character of the function itself. */
  steps: 20_000,
  /** The same for a function that names no library, until it comes upon a tensor with a known size. */
  stepsWithoutTensors: 300,
  /** The same two for a variable or field that is worked out from its declaration. */
  declarationSteps: 10_000,
  declarationStepsWithoutTensors: 2_000,
  /** Steps in calls behind an undecided condition, and in loops of unknown length. Each known size renews them. */
  doubtfulSteps: 300,
  /** What one run of an op's model counts as. */
  opSteps: 15,
  /** Declarations that may wait on one another. */
  declarationDepth: 40,
  /** Uses of a value, and of its aliases, that are looked at to see whether they could change it. */
  aliasUses: 200,
  /** Objects that a write may go to, and that are still followed after it. */
  aliases: 16,
  /** Names in the statements that fill a value in, beyond which the other lists that they fill are given up. */
  fillingNames: 48,
  /** Pieces of code around a function that are searched for the classes whose methods it calls, and how often. */
  signBreadth: 24,
  signRounds: 3,
  /** The writes of a variable or field that are looked at to see whether it may hold a tensor. */
  signSources: 16,
  callDepth: 16,
  /** Activations of one function on the stack. */
  recursion: 3,
  expressionDepth: 700,
  /** Iterations of one loop that are run one by one, and the steps that they may take together. */
  unrolledIterations: 32,
  unrolledSteps: 6_000,
  unrolledStepsOfLongLoop: 4_000,
  /** Passes over a loop's body in search of what holds in every iteration. */
  wideningPasses: 4,
  /** The highest rank tried for an operand of unknown rank, and the most runs of one op's model. */
  rank: 6,
  rankTrials: 50,
} as const;
