// Edits that Larder makes to a script for the learner, on its syntax tree so that strings and comments are safe.

import { parser } from "@lezer/python";

/** @typedef {ReturnType<typeof parser.parse>["topNode"]} SyntaxNode */
/** @typedef {{ from: number, to: number, insert: string }} Edit */
/** @typedef {{ call: SyntaxNode, receiver: SyntaxNode, method: string, args: string }} MethodCall */

const CACHE_STATEMENT =
  /^\(\s*f?["']+\s*CACHE\s+(LAZY\s+)?TABLE\s+[^\s"']+\s*(OPTIONS\s*\(.*\)\s*)?["']+\s*\)$/is;

/** The script with its requests to cache taken out, and every line where it was. @param {string} code */
export function withoutCaching(code) {
  return rewrite(code, (found) => {
    const { call, receiver, method, args } = found;
    const isStatement = call.parent?.name === "ExpressionStatement";
    if (method === "cacheTable" || (method === "sql" && CACHE_STATEMENT.test(args))) {
      return isStatement ? dropStatement(code, call) : null;
    }
    if (method !== "cache" && method !== "persist") return null;
    return isStatement && receiver.name === "VariableName"
      ? dropStatement(code, call)
      : dropCall(code, found);
  });
}

/** The script without `.master(...)`, which would override spark-submit's. @param {string} code */
export function withoutMaster(code) {
  return rewrite(code, (found) => (found.method === "master" ? dropCall(code, found) : null));
}

/** @param {string} code @param {(call: MethodCall) => Edit | null} edit */
function rewrite(code, edit) {
  /** @param {SyntaxNode} node */
  const textOf = (node) => code.slice(node.from, node.to);
  /** @type {Edit[]} */
  const edits = [];
  parser.parse(code).iterate({
    enter({ node: call }) {
      const member = call.name === "CallExpression" ? call.getChild("MemberExpression") : null;
      const method = member?.getChild("PropertyName");
      const args = call.getChild("ArgList");
      if (!member?.firstChild || !method || !args) return;
      const change = edit({
        call,
        receiver: member.firstChild,
        method: textOf(method),
        args: textOf(args),
      });
      if (change && !edits.some(({ from, to }) => from <= change.from && change.to <= to))
        edits.push(change);
    },
  });
  return edits
    .sort((a, b) => b.from - a.from)
    .reduce((text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to), code);
}

/** @param {string} code @param {MethodCall} found @returns {Edit} */
function dropCall(code, { call, receiver }) {
  const breaks = lineBreaks(code, receiver.to, call.to);
  const endsLine = /^[ \t]*(#|\n|$)/.test(code.slice(call.to));
  return {
    from: receiver.to,
    to: call.to,
    insert: endsLine ? breaks : breaks.replaceAll("\n", " \\\n"),
  };
}

/** @param {string} code @param {SyntaxNode} call @returns {Edit} */
function dropStatement(code, call) {
  const standsAlone = call.parent?.parent?.name === "Script";
  return {
    from: call.from,
    to: call.to,
    insert: (standsAlone ? "" : "pass") + lineBreaks(code, call.from, call.to),
  };
}

/** @param {string} code @param {number} from @param {number} to */
const lineBreaks = (code, from, to) => code.slice(from, to).replace(/[^\n]/g, "");
