import { describe, expect, it } from "vitest";
import { installApps } from "../../../../src/effects/targets/sim/install.js";
import { lab, startPhone } from "./support.js";

async function signIn(email, password) {
  const phone = startPhone();
  await phone.tap("Shop", "Email");
  await phone.type(`${email}\t${password}`);
  await phone.tap("Sign In");
  return phone;
}

it("describes our apps with no loose ends and no obstacles", () => {
  const apps = [...installApps(), ...installApps(lab)];
  expect(apps.flatMap(({ warnings, obstacles }) => [...warnings, ...obstacles])).toEqual([]);
});

describe("Settings", () => {
  it("shows the model and version under General", async () => {
    const phone = startPhone();
    await phone.tap("Settings", "General", "About");
    expect((await phone.find("iPhone 15")).parent).toBe("Model Name");
    expect((await phone.find("18.2")).parent).toBe("iOS Version");
  });

  it("shows a switch's state on the row that leads to it", async () => {
    const phone = startPhone();
    await phone.tap("Settings", "Wi-Fi", "Wi-Fi");
    expect(await phone.texts()).not.toContain("Networks");
    await phone.tap("Back");
    expect((await phone.find("Off")).parent).toBe("Wi-Fi");
  });
});

describe("Messages", () => {
  it("sends by the button or by Return, to one person only", async () => {
    const phone = startPhone();
    await phone.tap("Messages", "Bob", "Message");
    expect((await phone.find("Send")).state).toEqual(["disabled"]);
    await phone.type("First\nSecond");
    await phone.tap("Send");
    expect((await phone.texts()).slice(-4)).toEqual(["First", "Second", "Message", "Send"]);
    expect(await phone.find("Message")).toMatchObject({ value: "", state: ["focused"] });
    await phone.tap("Back");
    expect((await phone.find("Second")).parent).toBe("Bob");
    await phone.tap("Bobby");
    expect(await phone.texts()).not.toContain("Second");
  });

  it("keeps the newest message of a long thread in view", async () => {
    const phone = startPhone();
    await phone.tap("Messages", "Alice", "Message");
    await phone.type(Array.from({ length: 30 }, (_, n) => `Line ${n}\n`).join(""));
    expect(await phone.texts()).toContain("Line 29");
    expect((await phone.look()).more).toEqual(["above"]);
  });
});

describe("Shop", () => {
  it.each([
    ["ada", "long enough", "Enter a valid email address."],
    ["ada@b.test", "abc", "The password needs at least 4 characters."],
  ])("turns away %s with %s, until a field is edited", async (email, password, error) => {
    const phone = await signIn(email, password);
    expect(await phone.texts()).toContain(error);
    await phone.tap("Password");
    await phone.type("d");
    expect(await phone.texts()).not.toContain(error);
  });

  it("signs in at Return in the password field", async () => {
    const phone = startPhone();
    await phone.tap("Shop", "Email");
    await phone.type("ada@b.test\tabcd\n");
    expect(await phone.title()).toBe("Products");
  });

  it("takes an order, then signs out", async () => {
    const phone = await signIn("ada@b.test", "abcd");
    await phone.tap("Enamel Mug", "Add to Cart", "Back", "Field Notebook", "Add to Cart");
    expect((await phone.find("Cart")).value).toBe("2");
    await phone.tap("Cart", "Checkout", "Place Order", "Cancel", "Place Order");
    expect(await phone.texts()).toContain("Your card will be charged $23.50.");
    await phone.tap("Confirm");
    expect((await phone.look(60_000)).title).toBe("Order Placed");
    await phone.tap("Continue Shopping", "Cart");
    expect(await phone.texts()).toContain("Your cart is empty.");
    await phone.tap("Account", "Orders");
    expect(await phone.texts()).toContain("Order for $23.50");
    await phone.tap("Back", "Sign Out");
    expect((await phone.find("Email")).value).toBe("");
    expect((await phone.find("Password")).state).toBeUndefined();
  });
});
