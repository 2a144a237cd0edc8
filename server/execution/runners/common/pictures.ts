import type { PictureType } from "@/lib/core/attachments";

/** An attached picture, for a runner whose model takes pictures. */
export interface Picture {
  name: string;
  type: PictureType;
  content: Buffer;
  /** A copy that the turn's processes can read. */
  path: string;
  /** The session that this turn goes on with has been sent it. */
  seen: boolean;
}

export const picturesToSend = ({ pictures = [] }: { pictures?: Picture[] }, resumed: boolean): Picture[] =>
  pictures.filter(({ seen }) => !(resumed && seen));

/** A picture comes to a model with no name, and people's messages go by names. */
export function withCaptions(text: string, pictures: Picture[]): string {
  if (pictures.length === 0) return text;
  return `${text}\n\nThe pictures with this message are, in order: ${pictures.map(({ name }) => name).join(", ")}`;
}
