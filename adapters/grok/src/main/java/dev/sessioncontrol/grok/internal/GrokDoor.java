package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;

/** One way of asking Grok for a change. */
interface GrokDoor {
  String ran();

  Receipt open(Deadline deadline);
}
