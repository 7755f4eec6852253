import type { Box } from "../../model/screen.js";
import { getGeometry } from "./requests.js";
import type { Server } from "./server.js";
import { boxAt, query, u32, unlessRejected } from "./wire.js";

const GET_MONITORS = 42;

/** The primary monitor comes first. */
export async function listDisplays(server: Server): Promise<Box[]> {
  const randr = await server.extension("RANDR");
  const reply =
    randr && (await unlessRejected(server.send(query(randr.opcode, GET_MONITORS, u32(server.root, 1)))));
  const monitors: Box[] = [];
  for (let offset = 32; reply && offset < reply.length; offset += 24 + 4 * reply.readUInt16LE(offset + 6)) {
    const isPrimary = reply.readUInt8(offset + 4) === 1;
    monitors.splice(isPrimary ? 0 : monitors.length, 0, boxAt(reply, offset + 8));
  }
  return monitors.length > 0 ? monitors : [boxAt(await server.send(getGeometry(server.root)), 12)];
}
