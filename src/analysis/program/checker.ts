// Every use of the type checker is here, since TypeScript 7 changes that API.
import type TS from 'typescript';
import type { DeclaredType } from '../contract/library.js';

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
export function installedPackageOf(file: TS.SourceFile): Place | undefined {
  const [, packageName, path] = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\/(.*)/.exec(file.fileName) ?? [];
  return packageName && path ? { packageName, path } : undefined;
}

const linkedPackages = new WeakMap<TS.SourceFile, Place | undefined>();

/** A linked package, as in a monorepo, has no `node_modules` in its real path. */
function linkedPackageOf(ts: typeof TS, file: TS.SourceFile): Place | undefined {
  if (!linkedPackages.has(file)) {
    const manifest = ts.findConfigFile(file.fileName, ts.sys.fileExists, 'package.json');
    const packageName: unknown = manifest && ts.readConfigFile(manifest, ts.sys.readFile).config?.name;
    const path = file.fileName.slice(manifest?.lastIndexOf('package.json'));
    linkedPackages.set(file, typeof packageName === 'string' ? { packageName, path } : undefined);
  }
  return linkedPackages.get(file);
}

export class Checker {
  constructor(
    private readonly ts: typeof TS,
    private readonly program: TS.Program,
  ) {}

  private get checker(): TS.TypeChecker {
    return this.program.getTypeChecker();
  }

  /** The file that an import or `require` leads to. */
  resolveModule(specifier: TS.StringLiteralLike): TS.SourceFile | undefined {
    const { ts, program } = this;
    const file = this.checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
    if (file || !ts.isCallExpression(specifier.parent) || !specifier.text.startsWith('.')) return file;
    // The checker ignores `require` in TypeScript files.
    const host = { fileExists: (name: string) => program.getSourceFile(name) !== undefined, readFile: () => undefined };
    const from = specifier.getSourceFile().fileName;
    const { resolvedModule } = ts.resolveModuleName(specifier.text, from, program.getCompilerOptions(), host);
    return resolvedModule && program.getSourceFile(resolvedModule.resolvedFileName);
  }

  /** The type of an expression, or the type that an annotation names. */
  describe(node: TS.Node): TypeFacts {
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
    const place = file && (installedPackageOf(file) ?? linkedPackageOf(ts, file));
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
