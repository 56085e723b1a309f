// Pages that are read rather than played on follow the campaign too, in their parts marked `data-live`.

import { follow } from "./live.js";
import { morphParts } from "./morph.js";
import { ROOT } from "./net.js";

follow(
  `${ROOT}/gm/events`,
  () => location.pathname + location.search,
  (html) => {
    if (morphParts(html).body.dataset.campaign !== document.body.dataset.campaign) location.reload();
  },
);
