// A small shop with sessions, pages from the server and a cart by fetch: node server.js PORT
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const products = ["Kettle", "Mug", "Teapot", "Tray", "Strainer", "Caddy", "Whisk", "Cosy"].map(
  (name, id) => ({
    id,
    name,
    price: 6 + 4 * id,
  }),
);
const sessions = new Map();
const orders = [];

const escaped = (value) => String(value).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const page = (title, body) => `<!doctype html><meta charset="utf-8"><title>${title}</title>
<style>body { font: 16px sans-serif; margin: 2em } label, li { display: block; margin: 0.6em 0 }</style>
<h1 data-test="title">${title}</h1>${body}`;
const totalOf = ({ cart }) => cart.reduce((total, id) => total + products[id].price, 0);

const pages = {
  "/": () =>
    page(
      "Welcome",
      `<form method="post" action="/login"><label>Email <input name="email" type="email"></label>
      <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`,
    ),
  "/products": (session) =>
    page(
      "Products",
      `<p>Signed in as ${escaped(session.email)}</p><a href="/cart">Cart</a> <span data-test="count">0 items</span>
      <ul>${products.map(({ id, name, price }) => `<li>${name}, €${price} <button data-test="add-${id}" value="${id}">Add</button>`).join("")}</ul>
      <script>
        document.querySelector("ul").onclick = async ({ target }) => {
          if (!target.matches("button")) return;
          const cart = await (await fetch("/api/cart", { method: "POST", body: target.value })).json();
          document.querySelector("[data-test=count]").textContent = cart.length + " items";
        };
      </script>`,
    ),
  "/cart": (session) =>
    page(
      "Your cart",
      `<ul>${session.cart.map((id) => `<li>${products[id].name}`).join("")}</ul>
      <p data-test="total">Total: €${totalOf(session)}</p><form method="post" action="/order">
      <label>Address <input name="address"></label><button>Place order</button></form>`,
    ),
  "/thanks": () =>
    page("Thank you", `<p data-test="summary">It goes to ${escaped(orders.at(-1)?.address)}.</p>`),
};

createServer(async (request, response) => {
  const { method, url, headers } = request;
  const body = await text(request);
  const form = new URLSearchParams(body);
  const session = sessions.get(headers.cookie);
  const send = (status, type, content) => response.writeHead(status, { "content-type": type }).end(content);
  const goTo = (location, more) => response.writeHead(303, { location, ...more }).end();
  response.on("finish", () => console.log(`${method} ${url} ${response.statusCode}`));
  if (url === "/api/orders") return send(200, "application/json", JSON.stringify(orders));
  if (url === "/login" && form.get("password")) {
    const cookie = `session=${randomUUID()}`;
    sessions.set(cookie, { email: form.get("email"), cart: [] });
    return goTo("/products", { "set-cookie": cookie });
  }
  if (url === "/favicon.ico") return response.writeHead(204).end();
  if (url !== "/" && !session) return goTo("/");
  if (url === "/api/cart") {
    session.cart.push(Number(body));
    return send(200, "application/json", JSON.stringify(session.cart));
  }
  if (url === "/order") {
    orders.push({ address: form.get("address"), total: totalOf(session) });
    console.log(`order ${orders.length} placed`);
    return goTo("/thanks");
  }
  return Object.hasOwn(pages, url)
    ? send(200, "text/html", pages[url](session))
    : send(404, "text/plain", "Not found");
}).listen(Number(process.argv[2]), "127.0.0.1");
