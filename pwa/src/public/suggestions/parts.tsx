import { ArrowLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../setup";
import { looks } from "./state";

export function Trouble({ text }: { text?: string }) {
  const notice = useRef<HTMLParagraphElement>(null);
  useEffect(() => notice.current?.scrollIntoView({ block: "nearest" }), [text]);
  return text ? (
    <p class="notice bad" role="alert" ref={notice}>
      {text}
    </p>
  ) : null;
}

/** The same sign as on the map. */
export function Sign({ category }: { category: string }) {
  const look = looks.value.get(category);
  return (
    <span class={`avatar ${look?.colour ?? "slate"}`} aria-hidden="true">
      {look?.letters}
    </span>
  );
}

/** It takes the focus, since the link that led here has gone. */
export function Heading({ back, children }: { back: string; children: ComponentChildren }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div class="row">
      <a class="button icon" href={back} aria-label={t("suggestions.back")}>
        <ArrowLeft />
      </a>
      <h2 class="grow" tabIndex={-1} ref={heading}>
        {children}
      </h2>
    </div>
  );
}
