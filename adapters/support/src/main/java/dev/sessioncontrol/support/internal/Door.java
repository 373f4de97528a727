package dev.sessioncontrol.support.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;

/** One way of asking a harness for one change. */
public interface Door {
  /** Returns the action in words, with no secret in them. */
  String ran();

  /** Sends the request once, and says how far it got. */
  Receipt open(Deadline deadline);
}
