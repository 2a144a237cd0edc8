import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Camera, ImageOff } from "lucide-react";
import { type CSSProperties, type ReactNode, useEffect, useState } from "react";
import { send } from "@/components/data/api";
import { msg, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Loading } from "@/components/ui/states";
import { hasChanged, type Picture, type PicturePair, type Screen } from "@/lib/model/preview";
import { API_ROOT } from "@/lib/operations/declare";
import { Choice, ScreenChoice } from "./choice";

const sideLabels = { before: msg("Before"), after: msg("After"), difference: msg("Difference") };
type Side = keyof typeof sideLabels;

const sidesOf = ({ changed, difference }: PicturePair): Side[] =>
  !changed ? ["after"] : difference ? ["before", "after", "difference"] : ["before", "after"];

function Missing({ children }: { children: string }): ReactNode {
  return (
    <span className="flex h-full min-h-20 flex-col items-center justify-center gap-1 bg-sunken p-2 text-center text-muted text-xs">
      <ImageOff aria-hidden className="size-4" />
      {children}
    </span>
  );
}

/** An image's own request could not carry the token. */
function Image({ id, alt, className }: { id?: string | null; alt: string; className: string }): ReactNode {
  const { data: blob, error } = useQuery({
    queryKey: ["picture", id],
    queryFn: async () => (await send(`${API_ROOT}/pictures/${id}`, "GET")).blob(),
    enabled: !!id,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const [source, setSource] = useState<string>();
  useEffect(() => {
    const made = blob && URL.createObjectURL(blob);
    setSource(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [blob]);
  if (!id || error) return <Missing>{error?.message ?? t("The page was not served.")}</Missing>;
  return source ? <img src={source} alt={alt} className={className} /> : <Loading />;
}

const altOf = (page: string, side: Side): string => t("{name}: {value}", { name: t(sideLabels[side]), value: page });

interface EnlargedProps {
  page: string;
  pair: PicturePair;
  side: Side;
  onSide(side: Side | null): void;
}

/** The sides lie on one another, so that turning from one to the next shows what moved. */
function Enlarged({ page, pair, side, onSide }: EnlargedProps): ReactNode {
  const sides = sidesOf(pair);
  return (
    <Dialog full title={t("{name}: {value}", { name: t("Page"), value: page })} onClose={() => onSide(null)}>
      <div className="flex min-h-0 flex-1 flex-col gap-3">
        {sides.length > 1 && (
          <Choice
            label={t("Picture")}
            value={side}
            onChange={onSide}
            options={sides.map((value) => ({ value, label: t(sideLabels[value]) }))}
          />
        )}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
        <div tabIndex={0} className="grid min-h-0 flex-1 content-start overflow-auto rounded-md border bg-sunken">
          {sides.map((one) => (
            <div key={one} className={clsx("col-start-1 row-start-1", one !== side && "invisible")}>
              <Image id={pair[one]} alt={altOf(page, one)} className="mx-auto max-w-full" />
            </div>
          ))}
        </div>
      </div>
    </Dialog>
  );
}

function PagePictures({ picture }: { picture: Picture }): ReactNode {
  const { page, changed, phone } = picture;
  // On a phone, a desktop's picture is too small to read even when enlarged.
  const [screen, setScreen] = useState<Screen>(() =>
    phone.changed && (!changed || innerWidth < 640) ? "phone" : "desktop",
  );
  const [enlarged, setEnlarged] = useState<Side | null>(null);
  const pair = screen === "phone" ? phone : picture;
  return (
    <div data-picture={page} className="flex flex-col gap-2">
      <div className="flex items-center gap-2">
        <code className="min-w-0 truncate font-mono text-xs">{page}</code>
        <Badge tone={pair.changed ? "accent" : "neutral"}>{pair.changed ? t("Changed") : t("Unchanged")}</Badge>
        <span className="flex-1" />
        <ScreenChoice value={screen} onChange={setScreen} />
      </div>
      <div className={clsx("grid gap-2", screen === "phone" ? "grid-cols-3" : "grid-cols-2 sm:grid-cols-3")}>
        {sidesOf(pair).map((side) => (
          <figure
            key={side}
            className="min-w-0"
            style={{ "--change-at": `${(pair.changeAt ?? 0) * 100}%` } as CSSProperties}
          >
            <button
              type="button"
              title={t("Enlarge")}
              onClick={() => setEnlarged(side)}
              className={clsx(
                "block w-full cursor-zoom-in overflow-hidden rounded-md border border-line-strong hover:border-accent",
                screen === "phone" ? "aspect-3/5" : "aspect-8/5",
              )}
            >
              <Image
                id={pair[side]}
                alt={altOf(page, side)}
                className="size-full object-cover object-[0_var(--change-at)]"
              />
            </button>
            <figcaption className="mt-1 text-muted text-xs">
              {pair.changed ? t(sideLabels[side]) : t("Before and after")}
            </figcaption>
          </figure>
        ))}
      </div>
      {enlarged && <Enlarged page={page} pair={pair} side={enlarged} onSide={setEnlarged} />}
    </div>
  );
}

/** What changed is in view. What did not is one press away. */
export function Pictures({ pictures = [] }: { pictures?: Picture[] }): ReactNode {
  if (pictures.length === 0) return null;
  const same = pictures.filter((picture) => !hasChanged(picture));
  const shown = (some: Picture[]): ReactNode =>
    some.map((picture) => <PagePictures key={picture.page} picture={picture} />);
  return (
    <div className="flex flex-col gap-2 rounded-md border border-l-2 border-l-accent bg-raised px-3 py-2">
      <p className="flex items-center gap-1.5 font-medium text-accent text-xs">
        <Camera aria-hidden className="size-3.5" />
        {t("Photographed by the server")}
      </p>
      {shown(pictures.filter(hasChanged))}
      {same.length > 0 && (
        <Disclosure
          summary={t("{count, plural, one {# page looks} other {# pages look}} the same", { count: same.length })}
        >
          <div className="flex flex-col gap-3">{shown(same)}</div>
        </Disclosure>
      )}
    </div>
  );
}
