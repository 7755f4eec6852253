import { expect, test } from "vitest";
import { Keeper } from "../../../../src/effects/daemon/keeper.js";
import { Policy } from "../../../../src/effects/policy.js";
import { checkWindow } from "../../../../src/effects/targets/window/choose-window.js";

const window = { app: "Passwörter", appId: "com.example.Vault", exe: "keys.exe" };

test.for([
  ["Passwörter", true],
  ["com.example.Vault", true],
  ["vault", true],
  ["keys", true],
  ["com.example", false],
])("with %s blocked, a window fares the same here and behind the daemon", ([name, isBlocked]) => {
  const rules = { blockedApps: () => [{ name, file: "permissions.json" }] };
  for (const check of [
    () => checkWindow(new Policy(rules), window),
    () => new Keeper({ rules }).checkWindow(window),
  ]) {
    if (isBlocked) expect(check).toThrow("is blocked by blockedApps");
    else expect(check).not.toThrow();
  }
});
