import type { Page } from "@playwright/test";

export interface Scene {
  address: string;
  /** What is done once the page has loaded. It must work in every language. */
  act?: (page: Page) => Promise<unknown>;
}

const cart = "/goals/CART";
const tab = (value: string) => (page: Page) => page.locator(`[role=tab][id$=-${value}]`).click();
const key = (name: string) => (page: Page) => page.keyboard.press(name);
const button = (icon: string) => (page: Page) => page.locator(`main button:has(.lucide-${icon})`).first().click();

export const scenes: Record<string, Scene> = {
  board: { address: cart },
  lanes: { address: `${cart}?lanes=agent` },
  details: { address: `${cart}?card=CART-1`, act: tab("details") },
  proof: { address: `${cart}?card=CART-1` },
  diff: { address: `${cart}?card=CART-2`, act: (page) => page.locator("[data-line]").first().click() },
  transcript: { address: `${cart}?card=CART-10` },
  history: { address: `${cart}?card=CART-1`, act: tab("history") },
  "move-menu": {
    address: `${cart}?card=CART-3`,
    act: (page) => page.locator("aside [aria-haspopup=menu]").last().click(),
  },
  "new-card": { address: cart, act: key("c") },
  import: { address: cart, act: button("upload") },
  deliver: { address: cart, act: button("send") },
  palette: { address: cart, act: key("ControlOrMeta+k") },
  shortcuts: { address: cart, act: key("?") },
  overview: { address: `${cart}/overview` },
  loop: { address: "/goals/SUMS/loop" },
  efficiency: { address: `${cart}/efficiency` },
  replay: { address: `${cart}/replay` },
  settings: { address: `${cart}/settings` },
  "new-goal": { address: "/goals/new" },
  inbox: { address: "/inbox" },
  agents: { address: "/agents" },
  "new-agent": { address: "/agents", act: button("plus") },
  people: { address: "/people" },
  memory: { address: "/memory" },
  notifications: { address: "/notifications" },
  "not-found": { address: "/nowhere" },
  "sign-in": {
    address: "/",
    act: (page) => page.evaluate(() => localStorage.clear()).then(() => page.reload()),
  },
};
