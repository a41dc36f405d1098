// Every use of the type checker is here, since TypeScript 7 changes that API.
import type TS from 'typescript';
import type { DeclaredType } from '../contract/library.js';
import { memoised, remembered } from '../memo.js';

/** What the checker says a value is, as far as the analysis cares. */
export interface TypeFacts {
  /** Its declaration, if it is an instance of a class or interface from a package. */
  readonly declared: DeclaredType | undefined;
  /** The file, if the value is a module's namespace. */
  readonly module: TS.SourceFile | undefined;
  readonly nullable: boolean;
}

type Place = Pick<DeclaredType, 'packageName' | 'path'>;

/** A file's package, by the last `node_modules` in its path. */
export const installedPackageOf = memoised(({ fileName }: TS.SourceFile): Place | undefined => {
  const [, packageName, path] = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\/(.*)/.exec(fileName) ?? [];
  return packageName && path ? { packageName, path } : undefined;
});

/** A linked package, as in a monorepo, has no `node_modules` in its real path. */
const linkedPackageOf = memoised(({ fileName }: TS.SourceFile, ts: typeof TS): Place | undefined => {
  const manifest = ts.findConfigFile(fileName, ts.sys.fileExists, 'package.json');
  const packageName =
    manifest && (ts.readConfigFile(manifest, ts.sys.readFile).config as { name?: unknown } | undefined)?.name;
  return typeof packageName === 'string'
    ? { packageName, path: fileName.slice(manifest!.lastIndexOf('package.json')) }
    : undefined;
});

/** Where a relative specifier points, before any extension or index file is looked for. */
export function pathFrom(fileName: string, specifier: string): string {
  const folders = fileName.split('/');
  const [prefix = ''] = /^(\.\/)?(\.\.\/)*/.exec(specifier) ?? [];
  const depth = prefix.split('../').length;
  return `${folders.slice(0, -depth).join('/')}/${specifier.slice(prefix.length)}`;
}

export class Checker {
  /** It may know no types, and is asked only where an import leads. */
  private readonly linker: TS.TypeChecker;
  private readonly types = new Map<TS.Node, TypeFacts>();
  private readonly modules = new Map<TS.Node | string, TS.SourceFile | undefined>();

  constructor(
    private readonly ts: typeof TS,
    private readonly program: TS.Program,
    private readonly typed: () => TS.Program = () => program,
  ) {
    // Making the checker also binds every file, which gives each node its parent.
    this.linker = program.getTypeChecker();
  }

  private get checker(): TS.TypeChecker {
    return this.typed().getTypeChecker();
  }

  /** The file that an import or `require` leads to. */
  resolveModule(specifier: TS.StringLiteralLike): TS.SourceFile | undefined {
    return remembered(this.modules, specifier, () => {
      const { text, parent } = specifier;
      const { fileName, impliedNodeFormat } = specifier.getSourceFile();
      if (!text.startsWith('.') || this.ts.isCallExpression(parent)) return this.findModule(specifier);
      // Many files import the same one, and asking costs far more than joining paths.
      const key = `${impliedNodeFormat} ${parent.kind} ${pathFrom(fileName, text)}`;
      return remembered(this.modules, key, () => this.findModule(specifier));
    });
  }

  private findModule(specifier: TS.StringLiteralLike): TS.SourceFile | undefined {
    const { ts, program } = this;
    const file = this.linker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
    if (file || !ts.isCallExpression(specifier.parent) || !specifier.text.startsWith('.')) return file;
    // The checker ignores `require` in TypeScript files.
    const host = { fileExists: (name: string) => program.getSourceFile(name) !== undefined, readFile: () => undefined };
    const from = specifier.getSourceFile().fileName;
    const { resolvedModule } = ts.resolveModuleName(specifier.text, from, program.getCompilerOptions(), host);
    return resolvedModule && program.getSourceFile(resolvedModule.resolvedFileName);
  }

  /** Where the function or variable that a name refers to is declared, through any imports. */
  valueDeclarationOf(name: TS.Node): TS.Declaration | undefined {
    const symbol = this.checker.getSymbolAtLocation(name);
    return (symbol && symbol.flags & this.ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol)
      ?.valueDeclaration;
  }

  /** The type of an expression, or the type that an annotation names. */
  describe(node: TS.Node): TypeFacts {
    return remembered(this.types, node, () => this.ask(node));
  }

  private ask(node: TS.Node): TypeFacts {
    const { ts, checker } = this;
    const whole =
      ts.isTypeNode(node) && node.kind !== ts.SyntaxKind.ThisKeyword
        ? checker.getTypeFromTypeNode(node)
        : checker.getTypeAtLocation(node);
    const constraint = whole.isTypeParameter() ? (checker.getBaseConstraintOfType(whole) ?? whole) : whole;
    const all = constraint.isUnion() ? constraint.types : [constraint];
    const types = all.filter((type) => !(type.flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined)));
    const [first, ...others] = types.map((type) => this.declarationOf(type));
    // A union of one class with different arguments, as `Tensor3D | Tensor4D`, is that class with no known argument.
    const shared =
      first && others.every((other) => other?.name === first.name) ? { ...first, typeArguments: [] } : undefined;
    return {
      declared: others.length === 0 ? first : shared,
      module: types.length === 1 ? types[0]!.getSymbol()?.declarations?.find(ts.isSourceFile) : undefined,
      nullable: types.length < all.length,
    };
  }

  private declarationOf(type: TS.Type): DeclaredType | undefined {
    const { ts, checker } = this;
    const symbol = type.getSymbol();
    const declaration = symbol?.declarations?.[0];
    const file = declaration?.getSourceFile();
    const place = file && (installedPackageOf(file) ?? linkedPackageOf(file, ts));
    const flags = type.flags & ts.TypeFlags.Object ? (type as TS.ObjectType).objectFlags : 0;
    // The type of a class itself has the class's symbol too.
    if (!symbol || !place || !(flags & (ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference))) return undefined;
    const isReference = flags & ts.ObjectFlags.Reference;
    const typeArguments = (isReference ? checker.getTypeArguments(type as TS.TypeReference) : []).map((argument) =>
      argument.isStringLiteral() || argument.isNumberLiteral() ? argument.value : undefined,
    );
    return { ...place, name: symbol.name, typeArguments };
  }
}

/** Whether the type of an expression, null and undefined aside, has a property or method of this name. */
export function typeHasMember(program: TS.Program, node: TS.Node, name: string): boolean {
  return program.getTypeChecker().getTypeAtLocation(node).getNonNullableType().getProperty(name) !== undefined;
}
