import type { Metadata } from "next";
import type { ReactNode } from "react";
import { QuestionPage } from "@/components/features/notifications/question-page";

interface Props {
  params: Promise<{ gate: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).gate };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <QuestionPage gateKey={(await params).gate} />;
}
