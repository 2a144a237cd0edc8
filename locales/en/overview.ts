export const overview = {
  "overview.aMember": "A member",
  "overview.anyAgent": "Any agent",
  "overview.askedBy": "Asked by {askedBy}.",
  "overview.autopilotOff": "{reason} Autopilot is off.",
  "overview.holdsLease": "Holds its lease.",
  "overview.mayClaim": "May claim {title}",
  "overview.moveToRunning": "Move {title} to Running",
  "overview.starts": "Starts {title}",
  "overview.theServer": "The server",
  "overview.you": "You",
} as const;
