import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GoalControls } from "@/components/features/goal/controls";
import { GoalFrame } from "@/components/features/shell/goal-frame";

interface Props {
  params: Promise<{ goal: string }>;
  children: ReactNode;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).goal };
}

export default async function GoalLayout({ params, children }: Props): Promise<ReactNode> {
  return (
    <GoalFrame goalKey={(await params).goal} controls={<GoalControls />}>
      {children}
    </GoalFrame>
  );
}
