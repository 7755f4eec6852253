import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const orders = [];

createServer(async (request, response) => {
  const answer = (status, type, body) => response.writeHead(status, { "content-type": type }).end(body);
  if (request.url === "/")
    return answer(200, "text/html", readFileSync(new URL("index.html", import.meta.url)));
  if (request.url !== "/orders") return answer(404, "text/plain", "Not found");
  if (request.method === "GET") return answer(200, "application/json", JSON.stringify(orders));
  const order = { ...(await json(request)), number: 101 + orders.length };
  orders.push(order);
  console.log(`order ${order.number} taken`);
  answer(201, "application/json", JSON.stringify(order));
}).listen(process.env.PORT, "127.0.0.1");
