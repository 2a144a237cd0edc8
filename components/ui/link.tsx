import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Every page is rendered for its request, so fetching one ahead would cost the server a render and save none. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
