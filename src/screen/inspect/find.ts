import { roleOf } from "./roles.js";
import type { Tree, ViewNode } from "./snapshot.js";

const filterNames = ["vc_name", "ivar_name", "class_name", "text", "shown_text", "role"] as const;
export type Filters = Partial<Record<(typeof filterNames)[number], string>>;

/** A node's words in lower case. A list is its items between NULs, so that one search matches a whole item. */
type Entry = Required<Filters> & { node: ViewNode };

const indexes = new WeakMap<ViewNode[], Entry[]>();
const plain = (text: string) => text.normalize("NFC").toLowerCase();
const listed = (items: (string | undefined)[]) =>
  plain(`\0${items.map((item) => item?.trim()).join("\0")}\0`);

function entryOf(node: ViewNode): Entry {
  const { data } = node;
  const { class_name, raw_class_name, class_chain = [], ivar_names = [], text_values = [] } = data;
  const controller = data.host_view_controller_name;
  const words = [data.title, data.subtitle, class_name, raw_class_name, controller, ...ivar_names];
  return {
    node,
    vc_name: listed([controller]),
    ivar_name: listed(ivar_names),
    class_name: listed([class_name, raw_class_name, ...class_chain]),
    role: listed([roleOf(data)]),
    text: plain(data.search_text ?? [...new Set([...words, ...text_values])].filter(Boolean).join(" | ")),
    shown_text: listed(text_values),
  };
}

/** The filters that say something, trimmed. */
export function givenFilters(filters: Filters): Filters {
  return Object.fromEntries(
    filterNames.flatMap((name) => (filters[name]?.trim() ? [[name, filters[name].trim()]] : [])),
  );
}

/** The nodes for which every filter holds, in the file's order. With no filter there are none. */
export function findNodes({ nodes }: Tree, filters: Filters, visibleOnly = false): ViewNode[] {
  const given = givenFilters(filters);
  const tests = filterNames.flatMap((name) => {
    const wanted = given[name];
    if (wanted === undefined) return [];
    return { name, sought: name.endsWith("text") ? plain(wanted) : listed([wanted]) };
  });
  if (tests.length === 0) return [];
  let index = indexes.get(nodes);
  if (!index) indexes.set(nodes, (index = nodes.map(entryOf)));
  return index
    .filter((entry) => tests.every(({ name, sought }) => entry[name].includes(sought)))
    .map(({ node }) => node)
    .filter(({ hidden }) => !(visibleOnly && hidden));
}
