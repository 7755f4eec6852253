import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { InputError } from "../../model/errors.js";
import { escapeXml, quote } from "../../model/text.js";
import { SERVICE_NAME, SERVICE_PURPOSE, type Line, type Service, type Wish } from "./service.js";

const schtasks = (verb: string, ...args: string[]): Line => ["schtasks", verb, "/TN", SERVICE_NAME, ...args];

/** As a Windows program splits its command line: backslashes count double only before a quote. */
function argument(text: string): string {
  return `"${text.replace(/(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && '\\"'))}"`;
}

function accountOf({ env: { USERDOMAIN: domain, USERNAME: name = userInfo().username } }: Wish): string {
  // Under sshd, a local account's domain reads WORKGROUP.
  return `${!domain || domain === "WORKGROUP" ? hostname() : domain}\\${name}`;
}

function contentsOf(wish: Wish): Buffer {
  const [program, ...args] = wish.line;
  const expanded = wish.line.find((text) => /%[^%]+%|\$\(Arg\d+\)/i.test(text));
  if (expanded !== undefined)
    throw new InputError(
      `The Task Scheduler would read part of ${quote(expanded, 1000)} as a variable. Use another folder.`,
    );
  const account = escapeXml(accountOf(wish));
  // A task's usual priority is below normal, and it is ended after three days.
  const xml = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>${SERVICE_PURPOSE}</Description></RegistrationInfo>
  <Triggers><LogonTrigger><Enabled>true</Enabled><UserId>${account}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="User">
      <UserId>${account}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>${wish.elevated ? "HighestAvailable" : "LeastPrivilege"}</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
    <RestartOnFailure><Interval>PT1M</Interval><Count>3</Count></RestartOnFailure>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>${escapeXml(`"${program}"`)}</Command>
      <Arguments>${escapeXml(args.map(argument).join(" "))}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
  return Buffer.from(`\ufeff${xml.replaceAll("\n", "\r\n")}`, "utf16le");
}

export const scheduledTask: Service = {
  kind: "scheduled task",
  fileOf: ({ home }) => join(home, `${SERVICE_NAME}.xml`),
  contentsOf,
  start: (_wish, file) => [
    { line: schtasks("/End"), optional: true },
    { line: schtasks("/Create", "/XML", file, "/F") },
    { line: schtasks("/Run") },
  ],
  stop: () => [{ line: schtasks("/End"), optional: true }, { line: schtasks("/Delete", "/F") }],
  fix: "Run this as the user who logs in to the desktop; for a task with --elevated, in an administrator's terminal.",
};
