import { useEffect } from "preact/hooks";
import { AccountDialogs } from "../account/AccountDialogs";
import { Door } from "../account/Door";
import { departures } from "../account/departures";
import { LinkPage } from "../account/LinkPages";
import { WorkNotices } from "../account/WorkNotices";
import { status } from "../device/queries";
import { JoinDialog } from "../groups/JoinDialog";
import { Home } from "../home/Home";
import { Compare } from "../outbox/Compare";
import { Unsent } from "../outbox/Unsent";
import { WalkBanner } from "../paths/WalkBanner";
import { CopyScreen } from "../publishing/copying";
import { RouteScreen } from "../route/RouteScreen";
import { LinkScreen } from "../sharing/LinkScreen";
import { Trash } from "../sharing/Trash";
import { NewSuggestion, Suggest } from "../suggesting/Suggest";
import { Teams } from "../teams/Teams";
import { Questions } from "../ui/questions";
import { Toasts } from "../ui/toasts";
import { Banner } from "./Banners";
import { Header } from "./Header";
import { place } from "./navigation";
import { ProfileDialog, profileDialog } from "./ProfileDialog";

function Screen() {
  const [screen, id] = place.value;
  useEffect(() => void scrollTo(0, 0), [place.value]);
  if (screen === "routes" && id) return <RouteScreen key={id} routeId={id} />;
  if (screen === "compare" && id) return <Compare key={id} changeId={id} />;
  if (screen === "sign-in" || screen === "recover") return <LinkPage />;
  if (screen === "door" && id) return <Door key={id} encoded={id} />;
  if (screen === "link") return <LinkScreen token={id} />;
  if (screen === "copy" && id) return <CopyScreen key={id} name={id} />;
  if (screen === "trash") return <Trash />;
  if (screen === "suggest") return id ? <Suggest key={id} id={id} /> : <NewSuggestion />;
  if (screen === "teams") return <Teams />;
  if (screen === "unsent") return <Unsent />;
  return (
    <>
      <Home />
      {screen === "join" && <JoinDialog key={id} digits={id} />}
    </>
  );
}

function Profile() {
  const me = status.value?.profile.me;
  return profileDialog.value && me ? <ProfileDialog me={me} /> : null;
}

export function App() {
  return (
    <>
      <header class="masthead">
        <Header />
        <WalkBanner />
        <Banner />
      </header>
      {[undefined, "unsent"].includes(place.value[0]) && <WorkNotices />}
      <Screen key={departures.value} />
      <AccountDialogs />
      <Profile />
      <Questions />
      <Toasts />
    </>
  );
}
