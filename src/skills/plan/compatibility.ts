import { isObject } from "../../model/json.js";
import type { Lookup } from "../variables.js";
import { liesInRange } from "./versions.js";

function claimsIn(value: unknown): [product: string, range: string][] {
  if (Array.isArray(value)) return value.flatMap(claimsIn);
  if (isObject(value))
    return Object.entries(value).flatMap(([product, range]) =>
      typeof range === "string" ? claimsIn(`${product} ${range}`) : [],
    );
  const [, product, range] =
    (typeof value === "string" && /^([\w.-]+)[\s@]*([\s@<>=^~].*)$/.exec(value)) || [];
  return product && range ? [[product, range.replace(/^[\s@]+/, "")]] : [];
}

/** What an archetype's `compatible_with` rules out. The version of `shop` is the variable SHOP_VERSION. */
export function misfitsOf(compatibleWith: unknown, ownVersion: string, lookup: Lookup): string[] {
  const claims = claimsIn(compatibleWith);
  return [...new Set(claims.map(([product]) => product))].flatMap((product) => {
    const variable = `${product.toUpperCase().replace(/\W/g, "_")}_VERSION`;
    const [what, version] = product === "reprise" ? ["this", ownVersion] : [variable, lookup(variable)];
    const ranges = claims.flatMap(([named, range]) => (named === product ? [range] : []));
    return version && ranges.every((range) => liesInRange(version, range) === false)
      ? [`It is made for ${product} ${ranges.join(" or ")}, and ${what} is ${version}.`]
      : [];
  });
}
