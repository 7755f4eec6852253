import { Document, Scalar, visit, type ToStringOptions } from "yaml";

/** A skill's fields as YAML. Curled quotes go inside straight ones, or reading would take them for an editor's doing. */
export function writeHeader(fields: object, options: ToStringOptions = {}): string {
  const document = new Document(fields);
  visit(document, {
    Scalar(_, node) {
      const { value } = node;
      if (typeof value === "string" && /[“”„«‘]/.test(value) && !value.includes("\n"))
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0, ...options });
}
