/** Limits on the work for one function or initialiser. They count steps, so results do not depend on the machine. */
export const BUDGETS = {
  /** Expressions evaluated, beyond a few for each node of the function itself. */
  steps: 20_000,
  stepsPerNode: 8,
  /** The same for a function that names no library, until it comes upon a tensor with a known size. */
  stepsWithoutTensors: 300,
  stepsPerNodeWithoutTensors: 2,
  /** The helpers that prepare data, for each of which it gets as many again. */
  helpers: 4,
  /** The same for code that is run for the value that it leaves in a place, and what it has left after each known size. */
  writerSteps: 1_000,
  stepsAfterProgress: 300,
  /** Steps in calls behind an undecided condition, and in loops of unknown length. Each known size renews them. */
  speculativeSteps: 300,
  /** What one run of an op's model counts as. */
  opSteps: 15,

  /** Constants that may wait on one another, and places with writers that may. */
  constantDepth: 40,
  placeDepth: 5,
  /** The functions that are run for one place, and how often each may be. */
  writers: 16,
  rounds: 5,
  /** Expressions that one value is followed to through the program's text, and the effects found on the way. */
  walkSteps: 300,
  walkStepsAfterEscape: 30,
  /** Lists, objects and tensors in one place's value. */
  copiedValues: 5_000,
  /** Objects that a write may go to, and that are still followed after it. */
  aliases: 16,

  /** Pieces of code around a function that are searched for the classes whose methods it calls, and how often. */
  relevanceBreadth: 24,
  relevanceRounds: 3,
  /** The writes of a variable or field that are looked at to see whether it may hold a tensor. */
  relevanceSources: 16,

  /** In nodes. A short function costs less to follow than to give up on; a long one needs a reason. */
  shortFunction: 28,
  longFunction: 300,
  /** The same for one that is run for a value: at any depth, and only because it makes a model. */
  shortWriter: 80,
  longModelWriter: 1_200,
  callDepth: 16,
  /** How deep calls are followed when nothing is known of their arguments. */
  symbolicDepth: 3,
  /** Activations of one function on the stack. */
  recursion: 3,
  expressionDepth: 700,
  /** Iterations of one loop that are run one by one, and the steps that they may take together. */
  unrolledIterations: 32,
  unrolledSteps: 6_000,
  unrolledStepsOfLongLoop: 4_000,
  /** A stack of like blocks: the least steps of a block, the iterations that may settle it, and its greatest depth. */
  blockSteps: 100,
  stackTrials: 3,
  stackDepth: 512,
  /** Passes over a loop's body in search of what holds in every iteration. */
  wideningPasses: 4,
  /** The highest rank tried for an operand of unknown rank, and the most runs of one op's model. */
  rank: 6,
  rankTrials: 50,
} as const;
