import { InputError } from "../../model/errors.js";
import { page } from "../../tools/paging.js";

const PAGE_BYTES = 18_000;

/** Which page of a resource an address asks for. */
export class Paging {
  /** The address without its query. */
  readonly base: string;
  private readonly query: URLSearchParams;

  constructor(uri: string) {
    const [base = "", ...rest] = uri.split("?");
    this.base = base;
    this.query = new URLSearchParams(rest.join("?"));
  }

  /** The first item that is asked for. */
  from(first: number): number {
    return this.number("from", first);
  }

  addressFrom(item: number): string {
    return `${this.base}?from=${item}`;
  }

  of(text: string): string {
    return page(text, this.number("page", 1)).replace(
      /Pass page: (\d+) for more\.$/,
      `The next is ${this.base}?page=$1`,
    );
  }

  private number(key: string, otherwise: number): number {
    const written = this.query.get(key) ?? String(otherwise);
    if (/^\d{1,15}$/.test(written)) return Number(written);
    throw new InputError(`${key} must be a whole number.`);
  }
}

/** Takes items until a reply is full. One that would not fit by itself gives way to `brief`. */
export class Sheet {
  readonly items: unknown[] = [];
  private room = PAGE_BYTES;

  add(item: unknown, brief: () => unknown): boolean {
    const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value)) + 1;
    const fitting = sizeOf(item) > PAGE_BYTES ? brief() : item;
    this.room -= sizeOf(fitting);
    if (this.room >= 0) this.items.push(fitting);
    return this.room >= 0;
  }
}
