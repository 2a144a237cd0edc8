/** The package has no types. This is as much of it as is used. */
declare module "saxen" {
  export function decode(text: string): string;
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): this;
    on(event: "text", handle: () => void): this;
    parse(xml: string): void;
  }
}
