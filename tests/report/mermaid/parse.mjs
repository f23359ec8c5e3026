// Usage: node parse.mjs ZKSIM AWKWARD_SCENARIO SCENARIO...
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { JSDOM } from "jsdom";

// Mermaid cleans its text through a document.
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
const [zksim, awkward, ...others] = process.argv.slice(2);

// Until it draws, Mermaid keeps the character #59; in this form.
const decoded = (text) => text.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));

/** All the texts that Mermaid finds in a scenario's export. */
async function parse(file, language) {
  const text = execFileSync(zksim, ["run", file, "--format", "mermaid", "--lang", language], { encoding: "utf8" });
  await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  const names = [...db.getActors().values()].map((actor) => actor.description);
  const texts = [db.getDiagramTitle(), ...names, ...db.getMessages().map((entry) => entry.message)].filter(Boolean);
  assert.equal(texts.length, text.trimEnd().split("\n").length - 1, `${file}: each line is one thing`);
  return texts.map(decoded);
}

const texts = await parse(awkward, "en");
for (const expected of [
  '<b>&amp; "quoted" %s ## ; \\u001b[31m %%{init}%% \\N $$x$$ 設定',
  "end",
  "Note",
  "● getData /<a>&lt;\"' +watch",
  '● OK "]]></text><br/>"',
  'setData /%s##;#35;%% "設定; a->>b: \\"',
  'OK "end `x` $$y$$"',
]) {
  assert.ok(texts.includes(expected), `${expected} is not among\n${texts.join("\n")}`);
}
for (const [place, file] of others.entries()) await parse(file, place % 2 ? "zh-Hant" : "en");
console.log(`Mermaid read ${others.length + 1} diagrams`);
