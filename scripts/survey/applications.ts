import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import pinned from './applications.json' with { type: 'json' };
import { lint, Tally } from './lint.js';
import { isNoticed, looksLikeModel, modelCallsIn, plant } from './plant.js';

interface Application {
  /** On GitHub, as OWNER/NAME. */
  readonly repository: string;
  readonly commit: string;
  /** The part that is an application, if not all of it. */
  readonly paths?: readonly string[];
  /** The lines, by file, that call a model which it builds or ships. Without them, all that look like a model's call. */
  readonly calls?: Readonly<Record<string, readonly number[] | undefined>>;
}

const UNNEEDED = /(^|\/)node_modules\/|\.(png|jpe?g|gif|mp[34]|wav|webm|pdf|zip)$/i;

const folderOf = ({ repository }: Application): string => repository.replace('/', '+');

/** Writes a commit's files to `dir`, and leaves the clone as it is. */
function checkOut(clone: string, commit: string, dir: string): void {
  fs.mkdirSync(dir);
  const gitDir = execFileSync('git', ['-C', clone, 'rev-parse', '--absolute-git-dir'], { encoding: 'utf8' }).trim();
  const env = { ...process.env, GIT_DIR: gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: `${dir}.index` };
  const options = {
    cwd: dir,
    env: { ...env, GIT_LFS_SKIP_SMUDGE: '1' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  } as const;
  execFileSync('git', ['read-tree', commit], options);
  const names = execFileSync('git', ['ls-files', '-z'], options).split('\0');
  const input = names.filter((name) => name && !UNNEEDED.test(name)).join('\0');
  const { stderr } = spawnSync('git', ['checkout-index', '-z', '--stdin'], { ...options, input });
  if (stderr) console.log(`${path.basename(dir)}: the clone lacks ${stderr.trim().split('\n').length} files`);
}

/** Spoils the model calls, and says of each whether the command notices. */
function plantIn({ repository, calls: listed }: Application, dir: string, checked: readonly string[]): boolean[] {
  const sites = (listed ? Object.keys(listed) : checked).flatMap((file) => {
    const text = fs.readFileSync(path.join(dir, file), 'utf8').replace(/^\uFEFF/, '');
    const all = modelCallsIn(file, text);
    const calls = listed?.[file]!.map((line) => {
      const call = all.findLast((one) => one.line === line);
      if (!call) throw new Error(`${repository} has no model call at ${file}:${line}`);
      return call;
    });
    const chosen = calls ?? all.filter(looksLikeModel);
    fs.writeFileSync(path.join(dir, file), plant(text, chosen));
    return chosen.map((call) => ({ file, text, call }));
  });
  if (sites.length === 0) return [];
  // A call may be reported in a caller's file.
  const { messages } = lint(dir, ['--related', ...new Set(sites.map(({ file }) => `./${file}`))]);
  return sites.map(({ file, text, call }) => {
    const isFound = isNoticed(file, text, call, messages);
    if (!isFound) console.log(`missed ${repository} ${file}:${call.line} ${call.method}`);
    return isFound;
  });
}

/** The pinned sets, and any other clones in the folder at their latest commit. */
function setsIn(clones: string): Record<string, readonly Application[]> {
  const known = Object.values<readonly Application[]>(pinned).flat().map(folderOf);
  const others = fs.readdirSync(clones).filter((name) => !known.includes(name) && /^[^+]+\+[^+]+$/.test(name));
  return { ...pinned, unpinned: others.map((name) => ({ repository: name.replace('+', '/'), commit: 'HEAD' })) };
}

/** `names` narrows it to some sets, or to the repositories whose names hold one of them. */
export function surveyApplications(clones: string, names: readonly string[], scratch: string): void {
  const summaries = Object.entries(setsIn(clones)).flatMap(([set, all]) => {
    const chosen = all.filter(
      ({ repository }) => names.length === 0 || names.some((name) => name === set || repository.includes(name)),
    );
    const tally = new Tally();
    const present = chosen.filter((application) => {
      const clone = path.join(clones, folderOf(application));
      if (!fs.existsSync(clone))
        console.log(`absent: git clone https://github.com/${application.repository} "${clone}"`);
      return fs.existsSync(clone);
    });
    const noticed = present.flatMap((application) => {
      const dir = path.join(scratch, folderOf(application));
      checkOut(path.join(clones, folderOf(application)), application.commit, dir);
      const { files, messages } = lint(dir, application.paths);
      tally.add(application.repository, messages);
      const outcomes = plantIn(application, dir, files);
      fs.rmSync(dir, { recursive: true });
      return outcomes;
    });
    const score = `a wrong input is noticed at ${noticed.filter(Boolean).length} of ${noticed.length} model calls`;
    return chosen.length > 0 ? `${set}: ${present.length} of ${chosen.length} applications; ${tally}; ${score}.` : [];
  });
  console.log(summaries.join('\n'));
}
