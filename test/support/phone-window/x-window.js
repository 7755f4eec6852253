import sharp from "sharp";
import * as x from "../../../dist/native/x11/requests.js";
import { command, eventType, u16, u32, u8 } from "../../../dist/native/x11/wire.js";

const [CREATE_WINDOW, CONFIGURE_WINDOW, PUT_IMAGE] = [1, 12, 72];
const [EXPOSE, DEPTH, Z_PIXMAP, STRIP_BYTES] = [12, 24, 2, 60_000];
/** Keys, buttons, motion and exposure. */
const WANTED_EVENTS = 0x804f;
/** The position is the user's choice, and is that of the content and not of its frame. */
const SIZE_HINTS = u32(0x203, ...Array(16).fill(0), 10);

/** A window of a fixed size that shows one picture. */
export async function openWindow(server, { title, appId, bounds }) {
  const [id, picture, gc] = [server.newId(), server.newId(), server.newId()];
  const whole = { ...bounds, x: 0, y: 0 };
  const property = async (name, type, format, data) =>
    server.send(
      x.changeProperty(id, await server.atom(name), { type: await server.atom(type), format, data }),
    );
  const refresh = () => server.send(x.copyArea(picture, id, gc, whole));

  const shape = u16(bounds.x, bounds.y, bounds.w, bounds.h, 0, 1);
  await server.sendAll([
    command(CREATE_WINDOW, DEPTH, u32(id, server.root), shape, u32(0, 0)),
    x.selectEvents(id, WANTED_EVENTS),
    x.createPixmap(picture, id, DEPTH, whole),
    x.createGC(gc, picture),
  ]);
  await property("WM_CLASS", "STRING", 8, Buffer.from(`${appId}\0${appId}\0`));
  await property("_NET_WM_NAME", "UTF8_STRING", 8, Buffer.from(title));
  await property("_NET_WM_PID", "CARDINAL", 32, u32(process.pid));
  await property("WM_NORMAL_HINTS", "WM_SIZE_HINTS", 32, SIZE_HINTS);
  server.connection.onEvent((event) => {
    const isLastExposure = eventType(event) === EXPOSE && event.readUInt16LE(16) === 0;
    if (isLastExposure) void refresh();
  });

  return {
    id,
    show: () => server.send(x.mapWindow(id)),
    moveTo: (to) => server.send(command(CONFIGURE_WINDOW, 0, u32(id), u16(3, 0), u32(to.x, to.y))),
    async draw(png) {
      const rgbx = await sharp(png).resize(whole.w, whole.h, { fit: "fill" }).ensureAlpha().raw().toBuffer();
      const bgrx = Buffer.concat([u8(0), rgbx], rgbx.length).swap32();
      const rows = Math.floor(STRIP_BYTES / (whole.w * 4));
      const strips = [];
      for (let y = 0; y < whole.h; y += rows) {
        const strip = bgrx.subarray(y * whole.w * 4, (y + rows) * whole.w * 4);
        const place = u16(whole.w, strip.length / (whole.w * 4), 0, y);
        strips.push(command(PUT_IMAGE, Z_PIXMAP, u32(picture, gc), place, u8(0, DEPTH, 0, 0), strip));
      }
      await server.sendAll(strips);
      await refresh();
    },
  };
}
