import { join } from "node:path";
import { escapeXml } from "../../model/text.js";
import { SERVICE_NAME, type Order, type Service } from "./service.js";

const domain = () => `gui/${process.getuid?.()}`;
const bootOut = (): Order => ({
  line: ["launchctl", "bootout", `${domain()}/${SERVICE_NAME}`],
  optional: true,
});

export const launchd: Service = {
  kind: "launch agent",
  fileOf: ({ user }) => join(user, "Library", "LaunchAgents", `${SERVICE_NAME}.plist`),
  // Without ProcessType, launchd holds back its timers, and gestures stutter.
  contentsOf: ({ line }) =>
    Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${SERVICE_NAME}</string>
  <key>ProgramArguments</key>
  <array>
${line.map((text) => `    <string>${escapeXml(text)}</string>`).join("\n")}
  </array>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
</dict>
</plist>
`),
  start: (_wish, file) => [bootOut(), { line: ["launchctl", "bootstrap", domain(), file] }],
  stop: () => [bootOut()],
  fix: "Log in at that Mac as this user, and run it again.",
};
