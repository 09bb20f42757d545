import "./publishing.css";
import { Eye, Pencil, Undo2, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import type { Outlook, RouteCard, RouteView } from "../generated/device";
import { Cargo } from "../groups/ShareDialogs";
import { SignInButton } from "../sharing/ShareDialog";
import { language, t } from "../shell/language";
import { go, links, moveOn } from "../shell/navigation";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { LiveWalk } from "./LiveWalk";
import { SubmitForm } from "./SubmitForm";
import { Verdicts } from "./standing";

const STAGES = ["prepare", "review", "public"] as const;
const STAGE_OF = { send: 0, complete: 0, submit: 0, wait: 1, published: 2 };

/** Where the route stands, and the one next step. */
export function PublishPanel({ route }: { route: RouteView }) {
  const { card } = route;
  const outlook = useQuery("publishing_outlook", { route_id: card.id }).data;
  const heading = useRef<HTMLHeadingElement>(null);
  const stage = outlook && STAGE_OF[outlook.step];
  useEffect(() => heading.current?.focus(), [stage]);
  return (
    <section class="panel" aria-labelledby="publish-title">
      <div class="panel-body">
        <div class="row">
          <h2 id="publish-title" class="grow" tabIndex={-1} ref={heading}>
            {t("publish.title")}
          </h2>
          <a class="button icon" aria-label={t("close")} href={links.route(card.id)}>
            <X />
          </a>
        </div>
        <ol class="stages">
          {STAGES.map((name, index) => (
            <li key={name} aria-current={index === stage ? "step" : undefined}>
              {t(`publish.stage_${name}`)}
            </li>
          ))}
        </ol>
        <Verdicts card={card} />
        {card.stage === "published" && <LiveWalk card={card} />}
        {outlook && route.fetched && <Step route={route} outlook={outlook} />}
        {card.stage !== "published" && card.publication.live && <LiveWalk card={card} />}
      </div>
    </section>
  );
}

function Step({ route, outlook }: { route: RouteView; outlook: Outlook }) {
  const [{ card }, { step }] = [route, outlook];
  if (step === "send") return <Departure card={card} />;
  if (step === "wait") return <Review card={card} />;
  if (step === "published") return <NextEdition card={card} />;
  return (
    <SubmitForm route={route} outlook={outlook}>
      {(looked) => <Preview card={card} onClick={looked} />}
    </SubmitForm>
  );
}

function Preview({ card, onClick }: { card: RouteCard; onClick?(): void }) {
  const address = `/preview/${card.id}?lang=${language.value}`;
  return (
    <a class="button" href={address} target="_blank" rel="noopener" onClick={onClick} onAuxClick={onClick}>
      <Eye />
      {t("publish.preview")}
    </a>
  );
}

function Departure({ card }: { card: RouteCard }) {
  const reach = useQuery("reach", {}).data;
  const action = useAction();
  if (!reach) return null;
  if (!reach.upload) return <Notice action={<SignInButton />}>{t("share.account_needed")}</Notice>;
  const send = () =>
    action.run(
      () => call("put_on_server", { route_id: card.id }),
      (routeId) => routeId && moveOn(links.publish(routeId)),
    );
  const cancel = () => {
    if (action.busy) void call("stop_sending", {});
    go(links.route(card.id));
  };
  return (
    <>
      <p>
        {t("publish.send_first")} {t(card.place === "local" ? "cargo.start" : "cargo.queued")}
      </p>
      <Cargo
        draftId={card.id}
        into={null}
        yes={t("cargo.put")}
        busy={action.busy}
        onAgree={send}
        onClose={cancel}
      >
        <ProblemNotice problem={action.problem} />
      </Cargo>
    </>
  );
}

function Review({ card }: { card: RouteCard }) {
  return (
    <>
      <h3>{t("publish.waiting")}</h3>
      <p>{t("publish.waiting_text")}</p>
      <Preview card={card} />
      <Reopen work={() => call("recall", { route_id: card.id })}>
        <Undo2 />
        {t("publish.recall")}
      </Reopen>
    </>
  );
}

function NextEdition({ card }: { card: RouteCard }) {
  const start = () => call("start_next_edition", { route_id: card.id }).then(() => go(links.route(card.id)));
  return (
    <>
      <p class="quiet">{t("publish.done_text")}</p>
      <Reopen work={start}>
        <Pencil />
        {t("publish.next_edition")}
      </Reopen>
    </>
  );
}

/** A button that makes the route editable again. */
function Reopen({ work, children }: { work(): Promise<unknown>; children: ComponentChildren }) {
  const action = useAction();
  return (
    <>
      <button type="button" disabled={action.busy} onClick={() => action.run(work)}>
        {children}
      </button>
      <ProblemNotice problem={action.problem} />
    </>
  );
}
