// A player's page, and the shared screen.

import { afterSending } from "./forms.js";
import { follow } from "./live.js";
import { update } from "./morph.js";

const { base } = document.getElementById("view").dataset;

afterSending(follow(`${base}/events`, () => `${base}/view`, update));
