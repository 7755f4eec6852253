import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { JsonDocument } from "../../src/runtime/install/json-document.js";
import { TomlDocument } from "../../src/runtime/install/toml-document.js";

const entry = { command: "C:\\Program Files\\node.exe", args: ["/é/reprise.js"], env: { A: "1" } };
const keys = ["s", "reprise"];

describe("a JSON document", () => {
  it.each([
    '{"s":{"a":{"command":"x"}},"n":12345678901234567890}',
    '{ "s": { "a": 1 } }\n',
    '{\r\n\t"s": {\r\n\t\t"a": { "command": "x" } // mine\r\n\t}\r\n}\r\n',
    '{\n    // first\n    "s": {\n        "a": 1, /* why */\n        // "b": 2,\n    },\n}',
    '{\n  "s": {\n    // none yet\n  }\n}\n',
    '{\n  "s": {}\n}\n',
    '{ "s": { "old": 1 }, "s": { "new": 2 } }',
  ])("gains an entry, and is the same again without it: %j", (text) => {
    const document = new JsonDocument("f.json", text);
    const before = document.get(["s"]);
    document.set(keys, entry);
    expect(new JsonDocument("f.json", document.text).get(["s"])).toEqual({ ...before, reprise: entry });
    document.remove(keys);
    expect(document.text).toBe(text);
  });

  it("follows the file's indentation and line ends", () => {
    const document = new JsonDocument("f.json", '{\r\n\t"a": [1,2] // mine\r\n}');
    document.set(["s", "k"], 1);
    expect(document.text).toBe('{\r\n\t"a": [1,2], // mine\r\n\t"s": {\r\n\t\t"k": 1\r\n\t}\r\n}');
  });

  it("keeps the comments around what it changes or removes", () => {
    const document = new JsonDocument(
      "f.json",
      '{ // top\n "a": 1, "b": ["x", /* why */ "y"],\n // c\n "c": 3 }',
    );
    document.set(["b"], ["z", "y"]);
    document.remove(["a"]);
    document.remove(["c"]);
    expect(document.text).toBe('{ // top\n "b": ["z", /* why */ "y"]\n // c\n }');
  });

  it("holds whatever was set, over whatever was there", () => {
    const word = fc.constantFrom("a", "b", "c");
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        word,
        fc.constant(null),
        fc.array(word),
        fc.dictionary(word, tie("value")),
      ),
    }));
    fc.assert(
      fc.property(value, value, fc.constantFrom(0, 2, "\t"), (old, wanted, indent) => {
        const document = new JsonDocument("f.json", JSON.stringify({ s: old, z: 1 }, null, indent));
        document.set(["s"], wanted);
        expect(JSON.parse(document.text)).toEqual({ s: wanted, z: 1 });
      }),
      { numRuns: 500, seed: 1 },
    );
  });
});

describe("a TOML document", () => {
  it.each([
    "",
    'model = "x"',
    'model = "x" # mine\r\n\r\n[s.a]\r\ncommand = "x"\r\n\r\n# the end\r\n',
    'note = """\n[s.reprise]\n"""\n\n[[list]]\nn = 1\n',
    '[s]\na = { command = "x" }\n',
    's = { a = { command = "x" } }\n',
    "s = {}\n",
    's.a.command = "x"\n',
  ])("gains an entry, and is the same again without it: %j", (text) => {
    const document = new TomlDocument("f.toml", text);
    const before = document.get([]);
    document.set(keys, entry);
    expect(document.get([])).toEqual({ ...before, s: { ...before.s, reprise: entry } });
    document.remove(keys);
    expect(document.text).toBe(text);
  });

  it.each([
    "[s.reprise] # keep\ncommand = 'old'\n\n[s.reprise.env]\nB = \"2\"\n\n[t]\nk = 1\n",
    '[s."reprise"]\n  command = "old" # keep\n  env.B = "2"\n[t]\nk = 1',
    't.k = 1\n[s] # keep\nreprise = { command = "old", env = { B = "2" } }\n',
    't.k = 1\n[s] # keep\nreprise.command = "old"\nreprise.env.B = "2"\n',
  ])("changes and removes an entry however it is written: %j", (text) => {
    const document = new TomlDocument("f.toml", text);
    const wanted = { ...entry, env: { B: "2", A: "1" } };
    document.set(keys, wanted);
    expect(document.get([])).toEqual({ s: { reprise: wanted }, t: { k: 1 } });
    expect(document.text).toContain("# keep");
    document.remove(keys);
    expect([document.get(keys), document.get(["t"])]).toEqual([undefined, { k: 1 }]);
  });
});
