-- The log holds all that a snapshot does, so the old ones are not carried over.
DROP TABLE "Snapshot";

CREATE TABLE "Snapshot" (
    "goal" TEXT NOT NULL,
    "part" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("goal", "part")
);
