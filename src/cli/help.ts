import type { Command } from "commander";
import { fullName } from "./command-words.js";

/** The commands by job, in the order of `reprise --help`. */
const jobs: Record<string, string[]> = {
  "Set up:": ["install", "uninstall", "doctor", "configure", "trust"],
  "Give an agent eyes and hands:": ["serve", "call", "agent", "daemon"],
  "Look into runs:": ["runs", "show", "view", "replay", "diff", "inspect", "resume", "prune"],
  "Make skills:": ["export", "record", "explore", "map", "compile", "migrate"],
  "Test:": ["test", "run"],
};

const packInstall = ["run pack install ../shop-pack --ref v1.2.0"];
const importMaestro = ["run import maestro flows/login.yaml -o scenarios --app com.example.shop=Shop"];

const examples: Record<string, string[]> = {
  reprise: [
    "install --target web",
    `call launch_app '{"name": "Settings"}' --target sim --yolo`,
    "show last",
    "export last -o settings.md",
    "test settings.md --target sim",
  ],
  "reprise install": ["install", "install cursor --target web --allow recommended"],
  "reprise uninstall": ["uninstall", "uninstall codex"],
  "reprise doctor": ["doctor --target web", "doctor --self-test"],
  "reprise configure": ["configure", "configure --layout German"],
  "reprise trust": ["trust", "trust --revoke"],
  "reprise serve": ["serve --target web:http://localhost:3000", "serve --http --target sim"],
  "reprise call": [
    "call describe_screen --target sim",
    `call launch_app '{"name": "Shop"}' --target sim --yolo`,
  ],
  "reprise agent": ['agent "Find the iOS version in Settings" --target sim --save version.md'],
  "reprise daemon": ["daemon install", "daemon status --json"],
  "reprise runs": ["runs", "runs --json"],
  "reprise show": ["show last --failed", 'show last --task 2 --grep "Sign In"'],
  "reprise view": ["view", "view last -o run.html --redact sam@example.test"],
  "reprise replay": ["replay last", "replay path/to/events.jsonl --until 40"],
  "reprise diff": ["diff path/to/good-run last", "diff path/to/good-run last --task 2"],
  "reprise inspect": ["inspect --target web:http://localhost:3000", "inspect last --min-target 48"],
  "reprise resume": ["resume last", 'resume last --var PASSWORD="$PASSWORD"'],
  "reprise prune": ["prune --keep 500MB --dry-run", "prune --keep 0"],
  "reprise export": ["export last -o buy.md --param ITEM=Mug", "export last -o sign-in.md --task 1"],
  "reprise record": ["record --target web:http://localhost:3000 -o checkout.md"],
  "reprise explore": [
    "explore Settings --target sim -o settings",
    "explore Settings --target sim --goal About --max-time 60",
  ],
  "reprise map": ["map Settings --target sim", "map Settings --target sim --mermaid"],
  "reprise compile": ["compile buy.md --target sim --var ITEM=Mug"],
  "reprise migrate": ["migrate login.yaml", "migrate --dir skills --to md --dry-run"],
  "reprise test": [
    "test buy.md --target web:http://localhost:3000 --var ITEM=Kettle",
    "test skills --junit results.xml --fail-on-heal",
  ],
  "reprise run": ["run checkout.yaml --junit results.xml", "run --validate checkout.yaml"],
  "reprise run accept": ["run accept checkout.yaml"],
  "reprise run pack": packInstall,
  "reprise run pack install": packInstall,
  "reprise run import": importMaestro,
  "reprise run import maestro": importMaestro,
};

const ENDING = `
\`reprise <command> --help\` says more.
Exit: 0 success; 1 a failed test, a difference or a finding; 2 bad usage or input; 70 a crash.`;

/** Call it once the program has all its commands. */
export function addHelp(program: Command): void {
  const order = Object.values(jobs).flat();
  const rankOf = (command: Command) => [...order, command.name()].indexOf(command.name());
  for (const command of program.commands)
    command.helpGroup(Object.keys(jobs).find((job) => jobs[job]?.includes(command.name())) ?? "Other:");
  // Commander lists both groups and commands as they were added.
  (program.commands as Command[]).sort((one, other) => rankOf(one) - rankOf(other));
  addExamples(program);
  program
    .commandsGroup("Other:")
    .helpCommand("help [command]", "show a command's flags and examples")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", ENDING);
}

function addExamples(command: Command): void {
  const lines = examples[fullName(command)]?.map((example) => `  reprise ${example}`);
  if (lines) command.addHelpText("after", ["", "Examples:", ...lines].join("\n"));
  command.configureHelp({ showGlobalOptions: true });
  command.commands.forEach(addExamples);
}
