import type { Locator } from "@playwright/test";

interface GivenFile {
  name: string;
  type: string;
  /** A number stands for that many zeros. */
  content: Buffer | number;
}

function give(target: Locator, how: "paste" | "drop", { content, ...file }: GivenFile): Promise<void> {
  return target.evaluate(
    (element, { how, name, type, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name, { type }));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(how === "paste" ? new ClipboardEvent("paste", init) : new DragEvent("drop", init));
    },
    { how, ...file, bytes: typeof content === "number" ? content : [...content] },
  );
}

export const paste = (target: Locator, file: GivenFile): Promise<void> => give(target, "paste", file);
export const drop = (target: Locator, file: GivenFile): Promise<void> => give(target, "drop", file);
