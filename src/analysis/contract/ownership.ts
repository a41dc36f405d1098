// Who frees a tensor, and when: the column of each library's table that the lifetime rules read.

/** What a call does with the tensors that it is given, its receiver among them. */
type Taking =
  /** It reads their values, and so throws on one that is gone. */
  | 'borrows'
  /** It works on one that is gone too, as asking for a shape does. */
  | 'inspects'
  /** It reads them, and takes one reference from each. */
  | 'consumes'
  /** It reads them, and adds one reference to each. */
  | 'references'
  | 'frees'
  /** It takes them out of every scope. */
  | 'keeps'
  /** It may do anything with them. */
  | 'holds';

/** Whose the tensors in a call's result are. */
type Giving =
  /** The caller's, with data of their own. */
  | 'new'
  /** The caller's, though they may share the data of the first operand. */
  | 'view'
  /** The same, where the model may not know how many there are. */
  | 'outputs'
  /** Those that it was given, as they are. */
  | 'argument'
  /** Either the caller's, or the very tensor that it was given. */
  | 'new-or-argument'
  /** The receiver's, which frees them when it is freed. */
  | 'weights'
  /** The library's. */
  | 'variable';

/** How a call runs the function that it is given, or was made from. */
type Running =
  /** As the program would. */
  | 'plainly'
  /** In a scope, which frees what it makes and does not return. */
  | 'scoped'
  /** The same, while a tape shares the data of what it computes with. */
  | 'taped'
  /** On stand-ins with one reference each. An argument is consumed if its stand-in is. */
  | 'on-stand-ins'
  /** The same, with as many references as the arguments have. */
  | 'on-arguments'
  /** On stand-ins with one reference each, and only the first time. */
  | 'traced';

export interface Ownership {
  readonly takes?: Taking;
  readonly gives?: Giving;
  /** Without it, nothing is assumed of the tensors that the function makes or uses. */
  readonly runs?: Running;
  /** Only its first argument, or its receiver, is taken so. It inspects the others. */
  readonly onlyFirst?: true;
  /** It finds tensors in objects too, and not only in lists. */
  readonly walksObjects?: true;
  /** It takes them when its promise settles. */
  readonly isLate?: true;
  /** Giving it one tensor twice runs, but gives numbers that no one wants, as a random key does. */
  readonly wantsUnique?: true;
}

export interface Lifetimes {
  /** For an op that is not listed, and for what a listed one leaves out. Properties and `inert` ops only inspect. */
  readonly usual: Required<Pick<Ownership, 'takes' | 'gives'>>;
  /**
   * By name: `add` for a function and a tensor's member alike, `#dispose` for the member alone, `LayersModel#fit` for
   * that of another object, and `jit()` for the function that `jit` gives.
   */
  readonly ops: Readonly<Record<string, Ownership>>;
  /** The property that adds a reference, if its tensors count them. */
  readonly reference?: string;
  /** The property that tells whether a tensor is freed. */
  readonly isFreed?: string;
  /** A tensor that is freed still works as an argument while another shares its data. */
  readonly outlivedByData?: true;
  /** Its tensors are freed by `using`. */
  readonly isDisposable?: true;
  /** What a scope leaves alive includes the values of a `Map`. */
  readonly walksMaps?: true;
  /** The methods that open and close a scope by hand. */
  readonly manualScope?: { readonly open: string; readonly close: string };
  /** The names of its functions for repairs. */
  readonly names?: { readonly scope: string; readonly keep: string; readonly free?: string };
  /** Nothing collects a tensor that is lost. */
  readonly leaks?: true;
  /** Methods of other packages' objects that only borrow its tensors, by the start of those packages' names. */
  readonly borrowers?: Readonly<Record<string, RegExp>>;
}

/** One entry for each of several names. */
export function owning(names: string, ownership: Ownership): Record<string, Ownership> {
  return Object.fromEntries(names.match(/\S+/g)!.map((name) => [name, ownership]));
}

/** A way in which a host or a library comes to run a function of the program, with no scope open. */
export interface Trigger {
  /** What each run is for, as in "on every frame". */
  readonly occasion: string;
  /**
   * `always`: it runs the function again and again. `by-event`: so it does, but for the events that happen once.
   * `by-dependencies`: so it does, unless an empty list follows the function.
   */
  readonly repeats: 'always' | 'by-event' | 'by-dependencies' | 'never';
  /** Once it repeats, no user can be kept from setting it off again. */
  readonly isSure?: boolean;
  /** It is a callback only after a path, as in `app.get('/', handler)`. */
  readonly isRoute?: boolean;
  /** It runs its callback once for each call, where a hook does so once for all. */
  readonly schedules?: boolean;
}

export interface Triggers {
  /** By the name of the function or method that is given the callback. */
  readonly calls: Readonly<Record<string, Trigger>>;
  /** By the name of the method, option or export that the function is. */
  readonly members: Readonly<Record<string, Trigger>>;
  /** The events that happen once to an object, in lower case. */
  readonly singleEvents: readonly string[];
}
