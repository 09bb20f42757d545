import { offerSaving } from "./saving/panel";
import "./saving/saving.css";

offerSaving(document.querySelector("[data-save]") as HTMLElement);
