import type TS from 'typescript';
import type { Edit } from './edit.js';
import { addMember } from './imports.js';
import { declarationsOf } from './names.js';
import { styleOf } from './style.js';

const HIGHEST_NAMED_RANK = 5;

function replacement(node: TS.Node, text: string): Edit {
  return { start: node.getStart(), end: node.end, text };
}

function lastName(ts: typeof TS, name: TS.EntityName): TS.Identifier {
  return ts.isIdentifier(name) ? name : name.right;
}

/** `Tensor2D` to `Tensor3D`, which is imported as the old name was. */
function rename(ts: typeof TS, name: TS.EntityName, rank: number): Edit[] | undefined {
  if (rank > HIGHEST_NAMED_RANK) return undefined;
  const file = name.getSourceFile();
  const wanted = rank === 0 ? 'Scalar' : `Tensor${rank}D`;
  const renamed = replacement(lastName(ts, name), wanted);
  if (!ts.isIdentifier(name)) return [renamed];
  const existing = declarationsOf(ts, file, wanted);
  if (existing.length > 0) return existing.every(ts.isImportSpecifier) ? [renamed] : undefined;
  const specifier = declarationsOf(ts, file, name.text).find(ts.isImportSpecifier);
  if (!specifier) return undefined;
  const member = specifier.isTypeOnly ? `type ${wanted}` : wanted;
  return [addMember(ts, specifier.parent, member, member, styleOf(ts, file)), renamed];
}

/** Makes a tensor type state another rank, if it spells its rank out: `Tensor2D`, `Tensor<Rank.R2>`, `Tensor<2>`. */
export function restateRank(ts: typeof TS, type: TS.Node, rank: number): Edit[] | undefined {
  if (!ts.isTypeReferenceNode(type)) return undefined;
  const argument = type.typeArguments?.[0];
  if (!argument)
    return /^(Scalar|Tensor\dD)$/.test(lastName(ts, type.typeName).text) ? rename(ts, type.typeName, rank) : undefined;
  if (ts.isLiteralTypeNode(argument) && ts.isNumericLiteral(argument.literal))
    return [replacement(argument, String(rank))];
  const member =
    ts.isTypeReferenceNode(argument) && !ts.isIdentifier(argument.typeName) ? argument.typeName.right : undefined;
  return member && /^R\d$/.test(member.text) ? [replacement(member, `R${rank}`)] : undefined;
}
