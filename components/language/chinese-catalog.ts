import type { Catalog } from "./translator";

declare global {
  interface ImportMeta {
    webpackContext(
      folder: string,
      options: { regExp: RegExp },
    ): { keys(): string[]; (file: string): { default: Catalog } };
  }
}

const files = import.meta.webpackContext("..", { regExp: /^\.\/.*[/.]zh\.ts$/ });

export const chineseCatalog: Catalog = Object.assign({}, ...files.keys().map((file) => files(file).default));
