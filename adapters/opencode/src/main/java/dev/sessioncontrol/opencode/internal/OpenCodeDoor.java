package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;

/** One request, and the server that it goes to. */
interface OpenCodeDoor {
  String ran();

  Receipt open(Deadline deadline);
}
