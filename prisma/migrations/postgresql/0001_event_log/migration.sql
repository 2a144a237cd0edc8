-- CreateTable
CREATE TABLE "Event" (
    "goal" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "at" BIGINT NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actorName" TEXT NOT NULL,
    "card" TEXT,
    "data" TEXT NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("goal","seq")
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "goal" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "state" TEXT NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("goal")
);

-- CreateTable
CREATE TABLE "Idempotency" (
    "caller" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "reply" TEXT NOT NULL,
    "at" BIGINT NOT NULL,

    CONSTRAINT "Idempotency_pkey" PRIMARY KEY ("caller","key")
);

-- CreateTable
CREATE TABLE "Agent" (
    "name" TEXT NOT NULL,
    "profile" TEXT NOT NULL,
    "createdAt" BIGINT NOT NULL,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Token" (
    "hash" TEXT NOT NULL,
    "holderKind" TEXT NOT NULL,
    "holderName" TEXT NOT NULL,
    "createdAt" BIGINT NOT NULL,

    CONSTRAINT "Token_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Document" (
    "kind" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "Document_pkey" PRIMARY KEY ("kind","id")
);

-- CreateIndex
CREATE INDEX "Event_goal_card_seq_idx" ON "Event"("goal", "card", "seq");
